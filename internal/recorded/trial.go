package recorded

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/verdict"
)

// amountAxes are what a cell took, as against how well it did.
var amountAxes = map[string]verdict.Axis{
	cell.Tokens:  {Better: "lower", Epsilon: 1},
	cell.Cost:    {Better: "lower", Epsilon: 1e-6},
	cell.Seconds: {Better: "lower", Epsilon: 1e-3},
}

// A trial is a cell as a benchmark recorded it, before the wanted scores are chosen.
type trial struct {
	Cell
	place string
	// An amount of 0 is unknown. Tools write it when they could not count, and it must not pass for cheap.
	tokens, cost, seconds float64
}

// addTrials keeps each trial with the scores that are wanted, and with what it took.
func addTrials(r *reading, trials []trial) error {
	maps.Copy(r.axes, amountAxes)
	names := map[string]bool{}
	for i := range trials {
		trials[i].reportAmounts()
		for name := range trials[i].Reported {
			names[name] = true
		}
	}
	wanted, err := r.scorers(slices.Sorted(maps.Keys(names)))
	if err != nil {
		return err
	}
	for _, t := range trials {
		maps.DeleteFunc(t.Reported, func(name string, _ float64) bool { return !slices.Contains(wanted, name) })
		if err := r.add(t.place, t.Cell); err != nil {
			return err
		}
	}
	return nil
}

// reportAmounts makes scores of the amounts, unless the trial is missing: they alone must not make it done.
func (t *trial) reportAmounts() {
	if t.tokens > 0 {
		t.Tokens = new(t.tokens)
	}
	if t.cost > 0 {
		t.Cost = new(t.cost)
	}
	t.Seconds = max(t.seconds, 0)
	if t.Reason != "" || len(t.Reported) == 0 {
		t.Unscored = chat.Usage{Tokens: t.Tokens, Cost: t.Cost}
		return
	}
	for name, x := range map[string]float64{cell.Tokens: t.tokens, cell.Cost: t.cost, cell.Seconds: t.seconds} {
		if x > 0 {
			t.Reported[name] = x
		}
	}
}

// amount reads a count or a price, and is 0 for anything else.
func amount(value any) float64 {
	x, known := number(value)
	if !known {
		return 0
	}
	return max(x, 0)
}

// secondsBetween is 0 unless both times are known.
func secondsBetween(start, end string) float64 {
	from, to := isoTime(start), isoTime(end)
	if from.IsZero() || to.IsZero() {
		return 0
	}
	return to.Sub(from).Seconds()
}

// earliest returns the earlier of two times, of which either may be unknown.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// say keeps a message, a thought or a call as an event. The agent's last message is its reply.
func (c *Cell) say(role, kind, tool, content string) {
	if content == "" && (kind == cell.Message || kind == cell.Reasoning) {
		return
	}
	if role == chat.Assistant && kind == cell.Message {
		c.Text = content
	}
	c.Events = append(c.Events, cell.Event{Role: role, Type: kind, Tool: tool, Content: content})
}

// sameModel reports whether two names are of one model, with or without "provider/" or " (Provider)".
func sameModel(a, b string) bool {
	bare := func(name string) string {
		name, _, _ = strings.Cut(tidy(name), " (")
		return name[strings.LastIndex(name, "/")+1:]
	}
	return bare(a) == bare(b)
}
