package mine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
)

// A madeCall is what is remembered of every call in a conversation.
type madeCall struct{ line, repeats int32 }

func (w *watch) call(r *row) {
	const mostWaiting = 128
	// Without ids, a result can only answer the latest turn.
	for len(w.waiting) > 0 && (len(w.waiting) >= mostWaiting || w.waiting[0].CallID == "" && len(w.turn) == 1) {
		w.answer(0, nil)
	}
	w.waiting = append(w.waiting, r)
}

// result pairs by id, or else by name and order.
func (w *watch) result(r *row) {
	i := slices.IndexFunc(w.waiting, func(c *row) bool { return r.CallID != "" && c.CallID == r.CallID })
	if i < 0 {
		i = slices.IndexFunc(w.waiting, func(c *row) bool {
			return (r.CallID == "" || c.CallID == "") && (r.Tool == "" || c.Tool == r.Tool)
		})
	}
	if i >= 0 {
		r.Tool = w.waiting[i].Tool
		w.answer(i, r)
	}
}

// answer counts a waiting call, whose result is nil if it never came.
func (w *watch) answer(i int, result *row) {
	call := w.waiting[i]
	w.waiting = slices.Delete(w.waiting, i, i+1)
	output, failed := "", false
	if result != nil {
		output = result.raw
		failed = result.Failed && !result.Interrupts // a refusal is not the tool's failure
	}
	w.process[cell.ToolCalls]++
	if bad(call, output) {
		w.process[cell.BadCalls]++
	}
	w.findings.called(call, result, failed)

	traced := trace.Call{Step: len(w.calls), Tool: call.Tool, Arguments: digest(call.raw), Result: digest(output)}
	first := w.detector.See(traced)
	w.calls = append(w.calls, madeCall{line: int32(call.Line)})
	if first < 0 {
		return
	}
	w.process[cell.Repeats]++
	w.calls[first].repeats++
	times := int(w.calls[first].repeats) + 1
	loop := w.process[cell.ToolCalls] - (len(w.calls) - 1 - first) // the first call's number among all
	w.findings.loops.offer(loop, float64(times), func() Card {
		title := fmt.Sprintf("%s called %d times with the same result", text.Head(call.Tool, 60), times)
		c := card(Loop, times, title, call, result)
		c.Source = source(call.in.File, int(w.calls[first].line))
		return c
	})
}

// bad shows trace only what it goes by: arguments that are not JSON, and how the result begins.
func bad(call *row, output string) bool {
	arguments := call.Content
	if call.sound {
		arguments = ""
	}
	return trace.Calls([]cell.Event{
		{Type: cell.ToolCall, Tool: call.Tool, Content: arguments},
		{Type: cell.ToolResult, Content: output[:min(len(output), 160)]},
	})[0].Bad
}

// digest stands for a long text when repeats are sought. Comparing loosely is slow, so only its start is compared so.
func digest(s string) string {
	const loosely = 1 << 10
	if len(s) <= loosely {
		return s
	}
	rest := sha256.Sum256([]byte(s[loosely/4:]))
	return s[:loosely/4] + hex.EncodeToString(rest[:16])
}
