package proposer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

const eventsShown = 10

// FellShort reports whether a cell has less than the best score on some bounded axis.
func FellShort(axes []verdict.Axis, play cell.Play, scores []cell.Score) bool {
	if play.Status != cell.Done || play.Overflowed {
		return true
	}
	byAxis := cell.ByAxis(scores)
	return slices.ContainsFunc(axes, func(a verdict.Axis) bool {
		best := a.Min + a.Max - a.Worst()
		return !a.Unbounded() && byAxis[a.Name] != nil && *byAxis[a.Name] != best
	})
}

// Show spells a cell of one of the scenes, with its scores on the axes.
// It quotes every text, so that none can pass for a part of the prompt.
// It also redacts each, as the proposer may be a stranger.
func Show(scenes []*scene.Scene, axes []verdict.Axis, play cell.Play, scores []cell.Score) string {
	var out strings.Builder
	if len(play.Images) > 0 {
		fmt.Fprintf(&out, "(the agent was also given %s, not shown here)\n", text.Count(len(play.Images), "image"))
	}
	showEvents(&out, play.Events)
	if play.Reason != "" {
		fmt.Fprintf(&out, "note: %s\n", Spelt(text.Head(redact.Text(play.Reason), 200)))
	}
	// An excerpt could cut a secret so that it is no longer recognised.
	play.Text = redact.Text(play.Text)
	in := scenes[slices.IndexFunc(scenes, func(s *scene.Scene) bool { return s.Name == play.Scene })]
	for _, score := range scores {
		isShown := slices.ContainsFunc(axes, func(a verdict.Axis) bool { return a.Name == score.Axis })
		if score.Value == nil || !isShown {
			continue
		}
		explained := cmp.Or(in.Explain(score.Axis, play), text.Head(redact.Text(score.Why), 300))
		line := "score on " + score.Axis + ": " + text.Number(*score.Value) + " " + explained
		fmt.Fprintln(&out, strings.TrimSpace(line))
	}
	return redact.Text(out.String())
}

// showEvents gives the first event and the last few.
func showEvents(out *strings.Builder, events []cell.Event) {
	events = slices.DeleteFunc(slices.Clone(events), func(e cell.Event) bool { return e.Type == cell.Reasoning })
	leftOut := len(events) - eventsShown
	for i, e := range events {
		if i == 1 && leftOut > 0 {
			fmt.Fprintf(out, "(%d events left out)\n", leftOut)
		}
		if i > 0 && i <= leftOut {
			continue
		}
		speaker := e.Role
		if e.Role == chat.Assistant && e.Tool != "" {
			speaker += " calls " + Spelt(text.Head(e.Tool, 64))
		}
		fmt.Fprintf(out, "%s: %s\n", speaker, Spelt(Ends(redact.Text(e.Content), 600)))
	}
}

// Spelt is a value as JSON on one line, so that a text cannot pass for a part of the prompt.
func Spelt(value any) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // texts, numbers and JSON
	return strings.TrimSpace(out.String())
}

// Ends is a text on one line, with its middle left out if it has more than so many characters.
func Ends(s string, most int) string {
	s = text.Squeeze(s)
	if len([]rune(s)) <= most {
		return s
	}
	return text.Head(s, most/2) + " " + text.Tail(s, most/2)
}
