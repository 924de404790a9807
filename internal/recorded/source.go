// Package recorded reads the results of other tools, and of earlier runs, as cells.
//
// It invents no score: an absent case, or an error that is not the agent's own,
// is a missing cell, and a score that it does not know is an error.
package recorded

import (
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/verdict"
)

// A Select picks one arm's scores from a file that holds more.
type Select struct {
	Arm    string
	Scorer string
	// Columns maps case_id, seed or an axis to the table's own name for it.
	Columns map[string]string
	// Shared says that Columns is meant for several files, so this one may use
	// our names, or be no table.
	Shared bool
	// Lower names the axes on which less is better, unless the source says otherwise.
	Lower []string
	// Reported names the axes that a spec expects. A table's column of such a name is a score, whatever it looks like.
	Reported []string
	// CaseColumns asks for each cell's Columns.
	CaseColumns bool
	// Slices names the columns that sort the cases. A table's column of such a name is no score, unless it is chosen.
	Slices []string
}

// A Source is one arm's results.
type Source struct {
	Path    string // the file that was read, when Read was given its folder too
	Select  Select // what applied, of the one that Read was given
	Format  string
	Model   string    // empty if the source does not say
	Started time.Time // zero if the source does not say
	// Replayed is set when some results came from a cache, and so may be older than Started.
	Replayed bool
	// Test identifies what was played, where the source says. Two sources that
	// differ in it did not take the same test.
	Test string
	// Versions are those of its tasks, by name. Only a task that two sources share can show a difference.
	Versions map[string]string
	// Departure says why the source is stamped nonstandard, if the format knows.
	Departure string
	// Stated says which way is better on each axis for which the source itself says so.
	Stated map[string]string
	// Sparse is set when a score may apply to some cases only, so that a done cell lacks it by design.
	Sparse bool
	Axes   []verdict.Axis
	Cells  []Cell   // in the order of scene, id and seed
	Stamps []string // the source's own caveats
	Notes  []string
	// Means has the source's own mean on each axis, which counts the scores of cells that are missing here.
	Means map[string]float64

	// Inputs are the fingerprints of the questions that a run of masterwork's played, if its ledger was found.
	Inputs ledger.Inputs

	// ownPlays is set for a run of masterwork's.
	ownPlays *ownPlays
}

// A Cell is one case on one seed. Its Arm is empty, and so is its Scene unless
// the source has scenes. Seed is 1 where the source has no repeats. A missing
// cell is lost, with a reason; the scores of a done one are in Reported.
type Cell struct {
	cell.Play
	// Question is alike for cells that were asked the same, and empty if unknown.
	Question string
	// Unscored is what a failed or lost cell took, which Reported cannot hold.
	// It is left out of the cell's JSON, since a comparison is named after that.
	Unscored chat.Usage `json:"-"`
	// Unasked is set on a cell that is lost only because none of the chosen scores applies to its case.
	Unasked bool `json:"-"`
	// ShowsQuestion is set when masterwork played the cell, so that its events hold the question word for word.
	ShowsQuestion bool `json:"-"`
	// AskedOf names the images that came with the question, if KnowsImages is set.
	// They are kept out of the play, since their files stay in the earlier run's folder.
	AskedOf     []string `json:"-"`
	KnowsImages bool     `json:"-"`
	// Columns describe the cell's case, as far as the source does. They are empty unless they were asked for.
	Columns CaseColumns `json:"-"`

	agentError string
}

// TookOtherTest reports whether two sources show that they took different versions of a test.
func (s *Source) TookOtherTest(other *Source) bool {
	for task, version := range s.Versions {
		if theirs, shared := other.Versions[task]; shared && theirs != version {
			return true
		}
	}
	return s.Test != "" && other.Test != "" && s.Test != other.Test
}
