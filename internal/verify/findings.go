// Package verify finds where a stored run is not what the ledger recorded, or not what its cells give.
// It calls no model and writes nothing.
package verify

import (
	"fmt"
	"strings"
)

// faultsOfEachFile is how many faults are named in one file. The rest are counted.
const faultsOfEachFile = 10

// Findings are what has been found so far.
type Findings struct {
	// Faults holds the first few of each file, and More counts the rest.
	Faults []string
	More   int

	Replayed int // cells, through a world
	// AsRecorded counts the cells that had MCP servers or a simulated user, which are not asked again.
	AsRecorded int
	Scores     int // that were computed again
	// Unrepeated counts the scores that a user's program did not give again, in a
	// journal that is whole. They stand as stored, and Example names one.
	Unrepeated  int
	Example     string
	Corrections Corrections
	// Today says, of each candidate of an older run, how today's version would decide it otherwise.
	Today []string

	// journalWhole is set when the journal is exactly the one that the ledger hashed.
	journalWhole bool
}

// Fault notes one. What comes before its first colon is taken for the file that has it.
func (f *Findings) Fault(format string, args ...any) {
	fault := fmt.Sprintf(format, args...)
	file, _, _ := strings.Cut(fault, ":")
	named := 0
	for _, earlier := range f.Faults {
		if strings.HasPrefix(earlier, file+":") {
			named++
		}
	}
	if named < faultsOfEachFile {
		f.Faults = append(f.Faults, fault)
	} else {
		f.More++
	}
}
