package recorded

import (
	"strings"
	"testing"

	"github.com/masterwork/masterwork/internal/cell"
)

func TestScoreStandsOnlyBesideTheAgentsOwnError(t *testing.T) {
	solved, slow, down, unscored := newCell("a", 1), newCell("b", 1), newCell("c", 1), newCell("d", 1)
	solved.Reported["reward"], slow.Reported["reward"], down.Reported["reward"] = 1, 0, 0
	slow.agentFailed("timeout")
	down.setupFailed("no container")
	unscored.agentFailed("timeout")
	r := newReading(&file{}, "test")
	for _, c := range []Cell{solved, slow, down, unscored} {
		if err := r.add("here", c); err != nil {
			t.Fatal(err)
		}
	}
	source, err := r.finish()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []cell.Status{cell.Done, cell.Done, cell.Lost, cell.Lost} {
		if got := source.Cells[i]; got.Status != want {
			t.Errorf("case %s is %s, want %s", got.CaseID, got.Status, want)
		}
	}
	if got := source.Means["reward"]; got != 1.0/3 {
		t.Errorf("the source's own mean is %v, want a third", got)
	}
	if notes := strings.Join(source.Notes, "\n"); !strings.Contains(notes, `is kept in 1 cell`) {
		t.Errorf("the notes are %q", notes)
	}
}
