package comment

import (
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// withheld says in Markdown why a run's cases are not posted, or is empty if they may be.
// Where the viewer only warns, a comment withholds: its readers cannot choose not to see them.
func withheld(run *report.Run) (string, error) {
	const view = "To read them, run `masterwork view` on the job's `runs/` and `ledger/`."
	workshop, err := catalog.Open(filepath.Join(run.Dir, run.Record.Workshop), filepath.Dir(run.Dir))
	if err != nil {
		return "", err
	}
	now, err := workshop.Now()
	if err != nil {
		return "", err
	}
	listed := now.Find(filepath.Base(run.Dir))
	if listed == nil {
		return "", fault.At(text.Path(run.Dir), "is not among its workshop's runs")
	}
	w := now.Withheld(listed, nil)
	switch {
	case w != nil && w.Locks != nil:
		return "They are not posted. " + report.Inert(strings.Join(w.Explanation, " ")) + "\n\n" + view, nil
	case w != nil:
		return "They are not posted. " + report.Inert(strings.Join(w.Explanation, " ")), nil
	}
	return "", nil
}
