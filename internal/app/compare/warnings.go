package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// warnOfSetups points at results that are more likely a broken setup than a bad arm, as a run does.
func (c *comparison) warnOfSetups() {
	for _, a := range c.arms {
		var done []*recorded.Cell
		for played := range a.paired() {
			if played.Status == cell.Done {
				done = append(done, played)
			}
		}
		found := []string{cutOff(done), sameReply(done), sameAsIncumbent(a, c.arms[0])}
		for _, axis := range c.axes {
			found = append(found, neverScores(done, axis))
		}
		for _, warning := range found {
			if warning != "" {
				c.warn("%s: %s", a.Name, warning)
			}
		}
	}
}

func cutOff(done []*recorded.Cell) string {
	count := 0
	for _, played := range done {
		if played.Truncated {
			count++
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%d of its %d cells were cut off by the token limit, "+
		"and were scored as they were", count, len(done))
}

// sameReply speaks up when an arm gave one text to every question.
func sameReply(done []*recorded.Cell) string {
	differs := func(played *recorded.Cell) bool { return played.Text != done[0].Text }
	if len(done) < 2 || done[0].Text == "" || slices.ContainsFunc(done, differs) {
		return ""
	}
	return fmt.Sprintf("all %d replies are the same text, %s; it may be an error sent as an answer",
		len(done), text.Excerpt(redact.Text(done[0].Text)))
}

// neverScores speaks up when an arm has the worst score every time.
func neverScores(done []*recorded.Cell, axis verdict.Axis) string {
	count := 0
	for _, played := range done {
		x, scored := played.Reported[axis.Name]
		if scored && (incidental(axis) || x != axis.Worst()) {
			return ""
		}
		if scored {
			count++
		}
	}
	if count < 2 {
		return ""
	}
	return fmt.Sprintf("scores %v on %s in all %d cells; its scorer or its setup may be broken",
		axis.Worst(), axis.Name, count)
}

// sameAsIncumbent speaks up when a candidate gave the incumbent's very replies.
func sameAsIncumbent(a, incumbent *Arm) string {
	if a == incumbent {
		return ""
	}
	pairs := 0
	for i, cells := range a.byCase {
		for _, own := range cells {
			theirs := onSeed(incumbent.byCase[i], own.Seed)
			if theirs == nil || theirs.Status != cell.Done || own.Status != cell.Done {
				continue
			}
			if own.Text == "" || own.Text != theirs.Text || !maps.Equal(own.Reported, theirs.Reported) {
				return ""
			}
			pairs++
		}
	}
	if pairs < 2 {
		return ""
	}
	return fmt.Sprintf("all %d of its replies match the incumbent's; either the change does nothing here, "+
		"or both arms ran the same code", pairs)
}

// showOwnMeans gives each source's own mean, which a table that leaves cells out cannot show.
func (c *comparison) showOwnMeans() {
	for _, axis := range c.axes {
		var means []string
		for _, a := range c.arms {
			if mean, has := a.Means[axis.Name]; has && !incidental(axis) {
				means = append(means, a.Name+" "+text.Number(mean))
			}
		}
		if means != nil {
			c.warn("each source's own mean on %s, with any scores that it gave to missing cells: %s",
				axis.Name, strings.Join(means, ", "))
		}
	}
}
