// Package compare sets recorded results side by side.
//
// No rule was frozen before those results were known, so it measures and
// decides nothing, and it leaves no entry in the ledger.
package compare

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Options choose what is read. Arms and Scorers hold nothing, one name for all
// the files, or one for each.
type Options struct {
	Arms, Scorers []string
	Columns       map[string]string
	// Lower names the axes on which less is better.
	Lower []string
	// Slices names the columns for each of whose values the arms are also compared.
	Slices []string
	Out    string
}

// A Record is a run's record, with the counts that only a comparison has.
type Record struct {
	*results.Record
	Discordant []Discordant `json:"discordant"`
}

// A Result is a finished comparison.
type Result struct {
	Record Record
	Dir    string
	Arms   []*Arm
	// Spec and Gate are the texts of a real test.
	Spec, Gate string
}

// A comparison is arms that can be paired. The first is the incumbent.
type comparison struct {
	arms     []*Arm
	axes     []verdict.Axis
	cases    []caseKey // of any arm, in order
	warnings []string
}

// Files compares each later file with the first.
func Files(paths []string, opt Options) (*Result, error) {
	arms, err := readArms(paths, opt)
	if err != nil {
		return nil, err
	}
	c := &comparison{arms: arms}
	if err := c.pair(); err != nil {
		return nil, err
	}
	if err := direct(c.axes, c.arms, opt.Lower); err != nil {
		return nil, err
	}
	rec, err := c.record(opt.Slices)
	if err != nil {
		return nil, err
	}
	test := propose(c)
	dir, err := c.write(rec, test, opt.Out)
	if err != nil {
		return nil, err
	}
	store.MarkLatest(workshop.Find(disk.Abs(".")), dir, "")
	return &Result{Record: rec, Dir: dir, Arms: arms, Spec: test.spec(dir), Gate: test.gate()}, nil
}

func (c *comparison) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}
