package runner

import (
	"fmt"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
)

// warnings point at results that are more likely a broken setup than a bad arm.
func (l *line) warnings() (found []string) {
	if found = slices.Clone(l.Warnings); l.Judge != nil && l.Judge.Human() && l.labelled() != nil {
		return found // the rest quote replies beside their arms' names
	}
	for axis, a := range l.Axes {
		if a.Kind != cell.Judged {
			continue
		}
		if first := l.cellsWhere(func(c summary) bool { return c.status == cell.Done }); len(first) > 3 {
			if x := l.board.value(first[0], axis); !math.IsNaN(x) && l.allScores(a, func(y float64) bool { return x == y }) {
				found = append(found, fmt.Sprintf("every label on %s scores %v, so the judge tells no cell from another", a.Name, x))
			}
		}
	}
	for arm, a := range l.Arms {
		done := l.cellsOf(arm, func(c summary) bool { return c.status == cell.Done })
		asked := slices.DeleteFunc(slices.Clone(done), func(i int) bool { return !l.board.task(i).Scene.ReplyIsWork() })
		own := slices.Concat(l.mishaps(arm), l.sameReply(asked), l.neverCalls(done))
		for axis := range l.Axes {
			if l.Axes[axis].Kind == cell.Counted || l.Judge == nil {
				own = append(own, l.neverScores(done, axis)...)
			}
		}
		if warned := l.cellsOf(arm, func(c summary) bool { return c.warned }); len(warned) > 0 {
			play, _, _ := l.journal.Cell(l.board.key(warned[0])) // a warning is not worth failing for
			own = append(own, fmt.Sprintf("its harness fell short in %s; the first: %s", text.Count(len(warned), "cell"), play.Warning))
		}
		if o := l.origin(arm); o != nil {
			own = append(own, o.Notes...)
		}
		for _, w := range own {
			found = append(found, a.Name+": "+w)
		}
	}
	return found
}

func (l *line) cellsWhere(is func(summary) bool) (cells []int) {
	for i, c := range l.board.cells {
		if is(c) {
			cells = append(cells, i)
		}
	}
	return cells
}

func (l *line) cellsOf(arm int, is func(summary) bool) []int {
	var cells []int
	for i := arm; i < len(l.board.cells); i += l.board.arms {
		if is(l.board.cells[i]) {
			cells = append(cells, i)
		}
	}
	return cells
}

// mishaps counts the cells that got a score, or none, for a reason other than their answer.
func (l *line) mishaps(arm int) (found []string) {
	for _, kind := range []struct {
		is   func(summary) bool
		says string
	}{
		{func(c summary) bool { return c.truncated }, "were cut off by the token limit, and scored as they stood"},
		{func(c summary) bool { return c.overflowed }, "overflowed the model's context, and took the worst score"},
		{func(c summary) bool { return c.leaked }, "held a key, which was struck out, and took the worst score"},
		{l.board.takesWorst, "failed, and took the worst score"},
		{func(c summary) bool { return c.rescore }, "lack a score"},
	} {
		if cells := l.cellsOf(arm, kind.is); len(cells) > 0 {
			w := fmt.Sprintf("%d of its %d cells %s", len(cells), l.board.reach[arm], kind.says)
			if why := l.board.why[cells[0]]; why != "" {
				w += "; the first: " + why
			}
			found = append(found, w)
		}
	}
	return found
}

func (l *line) sameReply(done []int) []string {
	inputs := false
	for _, i := range done {
		if l.board.cells[i].text != l.board.cells[done[0]].text {
			return nil
		}
		inputs = inputs || l.board.task(i).Case.InputHash != l.board.task(done[0]).Case.InputHash
	}
	if len(done) < 2 {
		return nil
	}
	play, _, _ := l.journal.Cell(l.board.key(done[0])) // a warning is not worth failing for
	if play.Overflowed || play.Text == "" && (play.Reported != nil || play.Recorded) {
		return nil
	}
	doubt := "the seeds changed nothing, or it is an error sent as an answer"
	if inputs {
		doubt = "it may be an error sent as an answer"
	}
	return []string{fmt.Sprintf("all %d replies are the same text, %s; %s", len(done), text.Excerpt(play.Text), doubt)}
}

// neverCalls is how a server that drops tools in silence shows.
func (l *line) neverCalls(done []int) []string {
	inWorlds := slices.DeleteFunc(slices.Clone(done), func(i int) bool {
		return len(l.board.task(i).Scene.Needs().Tools) == 0
	})
	if len(inWorlds) == 0 || slices.ContainsFunc(inWorlds, func(i int) bool { return l.board.cells[i].called }) {
		return nil
	}
	play, _, _ := l.journal.Cell(l.board.key(inWorlds[0]))
	return []string{fmt.Sprintf("never called a tool in %s of a world; its server may be dropping the tools, or not reading the calls. %s replied %s",
		text.Count(len(inWorlds), "cell"), play.Key, text.Excerpt(play.Text))}
}

// neverScores speaks up when a check gave an arm the worst score every time, or complained every time.
func (l *line) neverScores(done []int, axis int) []string {
	a, scored, example := l.Axes[axis], 0, 0
	for _, i := range done {
		x, c := l.board.value(i, axis), l.board.cells[i]
		if math.IsNaN(x) || c.overflowed || c.leaked {
			continue
		}
		if scored > 0 && x != l.board.value(example, axis) {
			return nil
		}
		scored, example = scored+1, i
	}
	if scored < 2 {
		return nil
	}
	play, scores, _ := l.journal.Cell(l.board.key(example))
	w := fmt.Sprintf("scores %v on %s in all %d cells", l.board.value(example, axis), a.Name, scored)
	for _, s := range scores {
		if s.Axis == a.Name && s.Why != "" {
			return []string{w + "; the checker may be broken, as it ends with " + s.Why}
		}
	}
	// A world's own axis reads no answer, and losing it every time is a finding.
	if s := l.board.task(example).Scene; l.board.value(example, axis) != a.Worst() || !s.Checks(a.Name) || s.SettingMeasures(a.Name) {
		return nil
	} else if play.Recorded && play.Text == "" || s.GradesWork() {
		return []string{w}
	}
	w += fmt.Sprintf("; the check may be missing its answer format. %s replied %s", l.board.key(example), text.Excerpt(play.Text))
	if explained := l.board.task(example).Scene.Explain(a.Name, play); explained != "" {
		w += ": " + explained
	}
	return []string{w}
}
