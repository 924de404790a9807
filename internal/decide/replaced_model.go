package decide

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// untestedModel says how a candidate's program asks for other models than the incumbent's, if the name in its
// through hid that change from the run. Otherwise it is empty.
func untestedModel(e *Evidence, arm int) string {
	own, incumbents := board.Wanted(e.Board, arm), board.Wanted(e.Board, 0)
	differ := len(incumbents) > 0 && !slices.Equal(own, incumbents)
	if !differ || !board.WasReplaced(e.Board, arm) {
		return ""
	}
	return fmt.Sprintf("its program asks for %s, and the incumbent's for %s. "+
		"The name in through replaced that, so the change of model was not tested",
		text.List(own, 3), text.List(incumbents, 3))
}

const wayToTestModel = "to test the model that the program asks for, remove name from through"

func replacedModel(e *Evidence, arm int) []string {
	if untested := untestedModel(e, arm); untested != "" {
		return []string{untested + "; " + wayToTestModel}
	}
	return nil
}

// modelsTested holds only under a standing gate, which vouches for the program as it will be merged.
// Elsewhere a name is the usual way to put two different programs on one model.
func modelsTested(e *Evidence) error {
	if !e.Terms.Standing() {
		return nil
	}
	for arm, a := range e.Terms.Plan.Arms {
		if untested := untestedModel(e, arm); untested != "" {
			return hold.Because(verdict.HeldAtMeasurement, "%s: %s", a.Name, untested).
				Next(wayToTestModel + ", and run the same command again\n" +
					"or, if the program's own choice does not matter, a person may set allow_nonstandard: true")
		}
	}
	return nil
}
