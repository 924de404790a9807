package decide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/text"
)

// These warnings show scores that say more of a check than of an answer.

const (
	repliesShown = 3
	// An arm's unread replies bring a warning from this share on, if they exceed the other arm's by unreadLead.
	manyUnread = 0.05
	unreadLead = 0.02
)

// noted lists an arm's cells that have a note on an axis, and counts those that the axis checks.
func noted(b *board.Board, arm int, axis string, has func(board.Notes) bool) (cells []int, checked int) {
	n := b.Axis(axis)
	for _, i := range b.OfArm(arm, board.IsDone) {
		if !b.Task(i).Scene.Checks(axis) {
			continue
		}
		checked++
		if has(b.Notes(i, n)) {
			cells = append(cells, i)
		}
	}
	return cells, checked
}

func isUnread(n board.Notes) bool { return n.Unread }

// unreadReplies speaks up when a check could not read many of an arm's replies, and more than of another's.
func unreadReplies(e *Evidence, arm int, axis string) []string {
	b, arms := e.Board, e.Terms.Plan.Arms
	if arms[arm].Traits().Simulated {
		// A simulated model's wrong reply holds no answer.
		return nil
	}
	cells, checked := noted(b, arm, axis, isUnread)
	share := float64(len(cells)) / float64(checked)
	if len(cells) < repliesShown || share < manyUnread {
		return nil
	}
	warning := fmt.Sprintf("%d of its %d replies had no answer that the check "+
		"of %s could read", len(cells), checked, axis)
	if other, unread, of := leastUnread(e, arm, axis); of > 0 {
		if share-float64(unread)/float64(of) < unreadLead {
			return nil
		}
		warning += fmt.Sprintf(", against %d of %d for %s. "+
			"The arms may differ only in how they format the answer", unread, of, other)
	}
	for _, i := range cells[:repliesShown] {
		play, _ := example(b, i)
		_, reply := chat.SplitReasoning(play.Text)
		// An answer usually comes last.
		shown := text.Tail(text.Squeeze(redact.Text(reply)), 80)
		warning += fmt.Sprintf("\n%s replied %q%s", b.Key(i), shown, explained(b.Task(i).Scene, axis, play))
	}
	return []string{warning}
}

// leastUnread finds, of the arms that one is compared with, that with the least share of unread replies.
// checked is 0 if none of them has played.
func leastUnread(e *Evidence, arm int, axis string) (name string, unread, checked int) {
	for other, a := range e.Terms.Plan.Arms {
		compared := other != arm && (arm == 0 || other == 0)
		if !compared {
			continue
		}
		cells, of := noted(e.Board, other, axis, isUnread)
		if of > 0 && (checked == 0 || len(cells)*checked < unread*of) {
			name, unread, checked = a.Name, len(cells), of
		}
	}
	return name, unread, checked
}

// tracebacks speaks up when a checker failed an arm's cells by dying, which may be its own fault.
func tracebacks(b *board.Board, arm int, axis string) []string {
	cells, checked := noted(b, arm, axis, func(n board.Notes) bool { return n.Traceback })
	if len(cells) == 0 {
		return nil
	}
	// A failed assertion is how many checkers say no, so any other error is the better example.
	const searched = 200
	shown := cells[max(0, slices.IndexFunc(cells[:min(len(cells), searched)], func(i int) bool {
		return !strings.Contains(whyOn(b, i, axis), "AssertionError")
	}))]
	return []string{fmt.Sprintf("the checker of %s crashed with a traceback in %d of its %d cells, which scored 0. "+
		"If the checker is at fault, those scores are wrong\n%s: %s",
		axis, len(cells), checked, b.Key(shown), whyOn(b, shown, axis))}
}

func whyOn(b *board.Board, i int, axis string) string {
	_, scores := example(b, i)
	for _, score := range scores {
		if score.Axis == axis {
			return score.Why
		}
	}
	return ""
}
