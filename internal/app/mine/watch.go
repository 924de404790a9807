package mine

import (
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/app/mine/logs"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
)

// A watch follows one conversation. That may be larger than memory, so package
// trace is given it a turn at a time, and a call at a time.
type watch struct {
	findings *findings
	process  map[string]int

	turn  []cell.Event // the agent's latest events, without their text
	over  bool         // something else has come since
	acted bool         // the turn has a call
	said  *row         // the turn's last message
	quiet stretch

	waiting  []*row // calls with no result yet
	calls    []madeCall
	detector trace.Detector
}

// A stretch is a run of idle turns with nothing new from the person between them.
type stretch struct {
	turns int
	rows  []*row // its first few messages and prods
	over  bool
}

// see also names the tool of a result.
func (w *watch) see(r *row) {
	switch {
	case r.Type == logs.Spending:
		return
	case r.Author == logs.Assistant:
		if w.over || len(w.turn) >= 1<<16 {
			w.endTurn(true)
		}
		w.turn = append(w.turn, cell.Event{Role: r.Role, Type: r.Type, Tool: r.Tool})
		switch r.Type {
		case cell.Message:
			w.said = r
		case cell.ToolCall:
			w.acted = true
			w.call(r)
		}
	default:
		w.over = true
		if r.Type == cell.ToolResult {
			w.result(r)
		} else if len(w.turn) > 0 && !w.acted {
			w.prodded(r)
		}
	}
}

func (w *watch) end() {
	for len(w.waiting) > 0 {
		w.answer(0, nil)
	}
	w.endTurn(false)
}

// prodded takes what came after a turn of talk. More than a nudge from the person makes it a conversation.
func (w *watch) prodded(r *row) {
	const nudgeWords = 6
	if r.Author == logs.Person && (len(r.Content) > 200 || len(strings.Fields(r.Content)) > nudgeWords) {
		w.quiet.over = true
		return
	}
	w.quiet.add(w.said, r)
	w.said = nil
}

func (s *stretch) add(rows ...*row) {
	for _, r := range rows {
		if r != nil && len(s.rows) < 6 {
			s.rows = append(s.rows, r)
		}
	}
}

func (w *watch) endTurn(goesOn bool) {
	idle := 0
	if len(w.turn) > 0 {
		counts := trace.Count(w.turn, goesOn)
		idle = int(counts[cell.IdleTurns])
		w.process[cell.Turns] += int(counts[cell.Turns])
		w.process[cell.IdleTurns] += idle
	}
	if !w.acted && !w.quiet.over {
		w.quiet.turns += idle
	}
	if w.acted || w.quiet.over || !goesOn {
		w.endStretch()
	}
	w.turn = w.turn[:0]
	w.over, w.acted = false, false
	w.said = nil
}

// endStretch offers a card for the idle turns so far, if there were several.
func (w *watch) endStretch() {
	s := w.quiet
	w.quiet = stretch{}
	if s.turns < 2 || len(s.rows) == 0 {
		return
	}
	format := s.rows[0].in.Format
	hasTools := len(w.calls) > 0 || format == logs.ClaudeCode || format == logs.Codex
	if !hasTools {
		return // in a chat with no tools, talk is all that there is to do
	}
	w.findings.idle.offer(0, float64(s.turns), func() Card {
		title := fmt.Sprintf("%s in a row, each followed by a request to continue", text.Count(s.turns, "idle turn"))
		return card(Idle, s.turns, title, s.rows...)
	})
}
