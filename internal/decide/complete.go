package decide

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// How many a hold names, of each.
const (
	cellsNamed  = 10
	causesNamed = 5
)

// Complete holds a grid that lacks more scores than the spec allows.
func Complete(e *Evidence) error {
	b, missing, allowed := e.Board, lackingScore(e), e.Terms.Exceptions().AllowMissing
	if b.Planned() == 0 || e.started() && len(missing) <= allowed {
		return nil
	}
	reason := fmt.Sprintf("%d of %s have no score", len(missing), text.Count(b.Due(), "cell"))
	if allowed > 0 {
		reason += fmt.Sprintf(", and allow_missing is %d", allowed)
	}
	return hold.Because(verdict.HeldAtCompleteness, "%s%s", reason, byCause(e, missing)).
		Next(cmp.Or(wayPastSettled(e, missing), waysToComplete(e, missing)))
}

// wayPastSettled is the one way on when more cells have entered the test as absent than the spec now allows.
// Those are never played or labelled again. It is empty if there are not so many.
func wayPastSettled(e *Evidence, missing []int) string {
	settled := 0
	for _, i := range missing {
		if e.Board.IsSettled(i) {
			settled++
		}
	}
	if settled <= e.Terms.Exceptions().AllowMissing {
		return ""
	}
	return fmt.Sprintf("the test has counted %s as absent, and that is final. Set allow_missing: %d in the spec, "+
		"and run the same command again", text.Count(settled, "cell"), settled)
}

// byCause names the missing cells, on one line for each cause.
func byCause(e *Evidence, missing []int) string {
	var causes []string
	names := map[string][]string{}
	for _, i := range missing {
		cause := whyNoScore(e, i)
		if names[cause] == nil {
			causes = append(causes, cause)
		}
		names[cause] = append(names[cause], e.Board.Key(i).String())
	}
	var lines strings.Builder
	for _, cause := range causes[:min(len(causes), causesNamed)] {
		fmt.Fprintf(&lines, "\n%s: %s", text.List(names[cause], cellsNamed), cause)
	}
	if len(causes) > causesNamed {
		lines.WriteString("\ncells.arrow and scores.arrow have the rest")
	}
	return lines.String()
}

// Edited is the hold of a run during which one of an arm's or a check's files changed.
func Edited(e *Evidence, edited error) *verdict.Hold {
	return hold.Because(verdict.HeldAtMeasurement, "%v, so later cells would not be comparable", edited).
		Next("put it back, then " + hold.Resume +
			". A command's arguments and files must not include a file that the command writes, " +
			"or runs/ or ledger/, unless the arm has a sandbox" +
			"\nor keep the change, if it is an arm's. " + waysOn(e).AfterArmChange())
}

// Interrupted is the hold of a run that was told to stop.
func Interrupted(e *Evidence) *verdict.Hold {
	return hold.Because(verdict.HeldAtCompleteness, "interrupted: %s", board.Progress(e.Board)).Next(hold.Resume)
}

// Stopped is the hold of a run that met a loss which going on would only repeat.
func Stopped(e *Evidence, loss *chat.Loss) *verdict.Hold {
	reason := "stopped, as " + loss.Cause + "\n" + board.Progress(e.Board)
	var lost []string
	for _, i := range e.Board.Where(board.IsLost) {
		lost = append(lost, e.Board.Key(i).String())
	}
	if len(lost) > 0 && !loss.Fatal {
		reason += "; lost: " + text.List(lost, cellsNamed)
	}
	next := hold.AfterLoss(loss, hold.Resume)
	allWerePlayed := e.Board.Count(board.IsPlayed) >= e.Board.Due()
	if allWerePlayed && !loss.Fatal && e.started() {
		next += "\n" + withoutCells(len(lackingScore(e)))
	}
	armMayBeAtFault := loss.Misnamed || !loss.Fatal
	if armMayBeAtFault && e.Terms.SpendsAttempts() && e.started() {
		next += "\nif the cause is in an arm, fix the arm. Any change except to its key makes it a different arm. " +
			waysOn(e).AfterArmChange()
	}
	return hold.Because(verdict.HeldAtCompleteness, "%s", reason).Next(next)
}

// Labelled holds a grid that lacks more labels than the spec allows.
// It names no cell, since that would unblind a person who labels.
func Labelled(e *Evidence) error {
	t, judge := e.Terms, e.Terms.Plan.Judge
	if judge == nil || len(lackingScoreOrLabel(e)) <= t.Exceptions().AllowMissing {
		return nil
	}
	waiting, example := 0, ""
	for i := range e.Board.Cells {
		if why := whyNoLabel(e, i); why != "" {
			waiting++
			example = why
		}
	}
	if waiting == 0 {
		return nil
	}
	lacking := fmt.Sprintf("%d of %s lack a label", waiting, text.Count(e.Board.Count(board.IsDone), "cell"))
	pastSettled := wayPastSettled(e, lackingScoreOrLabel(e))
	switch {
	case pastSettled != "":
		return hold.Because(verdict.HeldForLabelling, "%s, and can no longer be given one", lacking).Next(pastSettled)
	case judge.Human():
		return hold.Because(verdict.HeldForLabelling, "%s, from a person", lacking).Next(wayToLabel(e))
	case judge.Model == nil:
		return hold.Because(verdict.HeldForLabelling, "%s, and rescore calls no arm's model to give one", lacking).
			Next("name a judge in the spec, and rescore again")
	}
	return hold.Because(verdict.HeldForLabelling, "%s from the judge. For one: %s", lacking, example).
		Next("run the same command again, which asks only for those. If the judge never can label them, " +
			"a person may set allow_missing, which counts each against the verdict")
}
