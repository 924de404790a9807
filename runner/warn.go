package runner

import (
	"fmt"
	"math"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
)

// warnings point at results that are more likely a broken setup than a bad arm.
func (l *line) warnings() (found []string) {
	for arm, a := range l.Arms {
		var done []int
		for i := arm; i < len(l.board.cells); i += l.board.arms {
			if l.board.cells[i].status == cell.Done {
				done = append(done, i)
			}
		}
		own := append(l.cutShort(done), l.sameReply(done)...)
		for axis := range l.Axes {
			own = append(own, l.neverScores(done, axis)...)
		}
		for _, w := range own {
			found = append(found, a.Name+": "+w)
		}
	}
	return found
}

// reply reads a cell back for a warning, which is not worth failing a run for.
func (l *line) reply(i int) cell.Play {
	play, _, _ := l.journal.Cell(l.board.key(i))
	return play
}

func (l *line) cutShort(done []int) (found []string) {
	truncated, overflowed, unscored, example := 0, 0, 0, 0
	for _, i := range done {
		c := l.board.cells[i]
		if c.truncated {
			truncated++
		}
		if c.overflowed {
			overflowed++
		}
		if c.rescore && l.gap(i) == "" {
			unscored, example = unscored+1, i
		}
	}
	if truncated > 0 {
		found = append(found, fmt.Sprintf("the token limit cut off %d of its %d replies, which were scored as they stood", truncated, len(done)))
	}
	if overflowed > 0 {
		found = append(found, fmt.Sprintf("%d of its %d requests overflowed the model's context, and took the worst score", overflowed, len(done)))
	}
	if unscored > 0 {
		found = append(found, fmt.Sprintf("a score is absent in %s, such as %s", text.Count(unscored, "cell"), l.board.why[example]))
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
	play := l.reply(done[0])
	if play.Overflowed || play.Text == "" && play.Reported != nil {
		return nil
	}
	doubt := "the seeds changed nothing, or it is an error sent as an answer"
	if inputs {
		doubt = "it may be an error sent as an answer"
	}
	return []string{fmt.Sprintf("all %d replies are the same text, %s; %s", len(done), text.Excerpt(play.Text), doubt)}
}

func (l *line) neverScores(done []int, axis int) []string {
	a, scored, example := l.Axes[axis], 0, 0
	for _, i := range done {
		if x := l.board.value(i, axis); math.IsNaN(x) || l.board.cells[i].overflowed {
			continue
		} else if x != a.Worst() {
			return nil
		}
		scored, example = scored+1, i
	}
	if scored < 2 {
		return nil
	}
	play := l.reply(example)
	w := fmt.Sprintf("scores %v on %s in all %d cells; the check may be missing its answer format. %s replied %s",
		a.Worst(), a.Name, scored, l.board.key(example), text.Excerpt(play.Text))
	if explained := l.board.task(example).Scene.Explain(a.Name, play); explained != "" {
		w += ": " + explained
	}
	return []string{w}
}
