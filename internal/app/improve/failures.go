package improve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

const (
	cellsShown  = 5
	eventsShown = 10
)

// failures draws some of an entrant's cells that fell short, and spells each for the proposer.
func (t *terms) failures(e *entrant, draw uint64) (shown []string, err error) {
	journal, err := results.ReadJournal(e.dir)
	if err != nil {
		return nil, err
	}
	defer journal.Close()
	keys, err := t.drawCells(journal, draw)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		return nil, errFlawless
	}
	for _, key := range keys {
		play, scores, err := journal.Cell(key)
		if err != nil {
			return nil, err
		}
		shown = append(shown, t.show(play, scores))
	}
	return shown, nil
}

// drawCells takes first from the cells that fell short. With a cost among the axes, every cell could do better.
func (t *terms) drawCells(journal *results.Journal, draw uint64) (keys []cell.Key, err error) {
	// passed puts a cell after all that did not.
	const passed = 1 << 63
	type pick struct {
		key  cell.Key
		rank uint64
	}
	var picks []pick
	costly := slices.ContainsFunc(t.axes, verdict.Axis.Unbounded)
	err = journal.Each(func(play cell.Play, scores []cell.Score) error {
		short := t.axes.fellShort(play, scores)
		if !short && !costly {
			return nil
		}
		// A play's own strings would keep its whole line in memory.
		key := play.Key
		key.Arm, key.Scene, key.CaseID = strings.Clone(key.Arm), strings.Clone(key.Scene), strings.Clone(key.CaseID)
		rank := seal.Sum(strconv.FormatUint(draw, 10), key.String()).Short() >> 1
		if !short {
			rank |= passed
		}
		picks = append(picks, pick{key, rank})
		return nil
	})
	slices.SortFunc(picks, func(a, b pick) int { return cmp.Compare(a.rank, b.rank) })
	for _, p := range picks[:min(len(picks), cellsShown)] {
		keys = append(keys, p.key)
	}
	return keys, err
}

// fellShort reports whether a cell has less than the best score on some bounded axis.
func (all axes) fellShort(play cell.Play, scores []cell.Score) bool {
	if play.Status != cell.Done || play.Overflowed {
		return true
	}
	byAxis := cell.ByAxis(scores)
	return slices.ContainsFunc(all, func(a verdict.Axis) bool {
		best := a.Min + a.Max - a.Worst()
		return !a.Unbounded() && byAxis[a.Name] != nil && *byAxis[a.Name] != best
	})
}

// show quotes every text, so that none can pass for a part of the prompt.
// It also redacts each, as the proposer may be a stranger.
func (t *terms) show(play cell.Play, scores []cell.Score) string {
	var out strings.Builder
	if len(play.Images) > 0 {
		fmt.Fprintf(&out, "(the agent was also given %s, not shown here)\n", text.Count(len(play.Images), "image"))
	}
	showEvents(&out, play.Events)
	if play.Reason != "" {
		fmt.Fprintf(&out, "note: %s\n", spelt(text.Head(redact.Text(play.Reason), 200)))
	}
	// An excerpt could cut a secret so that it is no longer recognised.
	play.Text = redact.Text(play.Text)
	in := t.dev.Scenes[slices.IndexFunc(t.dev.Scenes, func(s *scene.Scene) bool { return s.Name == play.Scene })]
	for _, score := range scores {
		if score.Value == nil || !t.axes.has(score.Axis) {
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
			speaker += " calls " + spelt(text.Head(e.Tool, 64))
		}
		fmt.Fprintf(out, "%s: %s\n", speaker, spelt(ends(redact.Text(e.Content), 600)))
	}
}
