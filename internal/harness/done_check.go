package harness

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/workdir"
)

const doneCheckPart = "done_check"

const notDone = "[The work is not done, as a check of it failed. Mend what it shows, and then answer again.]\n"

// A doneCheck sends the model back to work. The ending that it lets through is checked when the cell is over.
type doneCheck struct {
	inner chat.Model
	tries int
	// reflects is set when a memory must hear of every ending, also once the tries are spent.
	reflects bool
	backstage
	checker *checker
}

func (d doneCheck) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	if req.Side {
		return d.inner.Reply(ctx, req)
	}
	state := stateOf(ctx)
	earlier := req.Messages[req.Start:]
	messages, at := d.restore(req)
	req.Messages = messages
	// An agent that rewrites its history loses what the backstage holds, so a cell keeps count too.
	left := d.tries - max(triesSpent(messages[req.Start:]), int(state.sentBack.Load()))
	if req.Mute {
		left = 0 // a closing report says what is not done
	}
	if left > 0 {
		req.Hear = nil // a turn may be kept back, which is known only once it is whole
	}
	for ; ; left-- {
		reply, err := d.inner.Reply(ctx, req)
		if err != nil {
			return reply, err
		}
		told := ""
		if reply.Finish == chat.Stopped && isEnding(reply.Turn()) {
			state.sawEnding.Store(true)
			events := append(eventsOf(withoutAsides(earlier)), cell.Turn(reply)...)
			told, err = d.complaint(ctx, req, left, events, reply.Text)
		}
		if told == "" {
			whole := slices.Clone(req.Messages[len(messages):])
			if len(whole) > 0 {
				whole = append(whole, reply.Turn())
			}
			d.keep(at, reply, whole)
			return reply, err
		}
		state.sentBack.Add(1)
		req.Log(chat.Aside{Turn: &reply})
		req.Log(chat.Aside{Part: doneCheckPart, Text: told})
		back := chat.Message{Role: chat.User, Content: told, By: doneCheckPart}
		req.Messages = append(req.Messages, reply.Turn(), back)
	}
}

// complaint is empty for an ending that goes through.
func (d doneCheck) complaint(
	ctx context.Context, req chat.Request, left int, events []cell.Event, reply string,
) (string, error) {
	if left <= 0 && !d.reflects {
		return "", nil
	}
	state := stateOf(ctx)
	defer state.timed()()
	f, err := checkWork(ctx, d.checker, state, events, reply, req.Log)
	if errors.Is(err, workdir.ErrNotKept) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	req.Log(chat.Aside{Part: doneCheckPart, Checked: &chat.Checked{Red: f.red(), Output: f.output}})
	if !f.red() || left <= 0 {
		return "", nil
	}
	return notDone + f.String(), nil
}

// isEnding reports whether a message is a turn of the model's that has only text.
func isEnding(m chat.Message) bool {
	return m.Role == chat.Assistant && len(m.Calls) == 0 && len(dialect.BuiltInCalls(m)) == 0
}

// triesSpent counts how often the model was sent back since an ending last went through.
func triesSpent(messages []chat.Message) (spent int) {
	for i := len(messages) - 1; i >= 0 && !isEnding(messages[i]); i-- {
		if messages[i].By == doneCheckPart {
			spent++
			i-- // the ending that it answers
		}
	}
	return spent
}

// checkWork runs the check, outside the cell's timeout and with as much time of its own.
// The error is [workdir.ErrNotKept] if the work could not be copied for it.
func checkWork(
	ctx context.Context, c *checker, state *checkState, events []cell.Event, reply string, log func(chat.Aside),
) (finding, error) {
	defer limit.Pause(ctx)()
	_, patience := limit.Left(ctx)
	stdin, err := stdinOf(events, reply)
	if err != nil {
		return finding{}, err
	}
	at := site{workdir: state.workdir}
	if state.baseline != nil {
		at.copied, err = state.baseline.WithWork()
		if err != nil {
			log(chat.Aside{Part: doneCheckPart, Warning: "the work could not be checked: " + err.Error()})
			return finding{}, workdir.ErrNotKept
		}
		defer workdir.Discard(at.copied)
	}
	f, err := c.run(ctx, at, stdin, patience)
	if f.broken() {
		log(chat.Aside{Part: doneCheckPart, Warning: "the check broke, which counts as red: " + f.line()})
	}
	return f, err
}

// stdinOf has the names that a scene's check gets, and nothing of the case that the model was not told.
func stdinOf(events []cell.Event, reply string) ([]byte, error) {
	plain := make([]cell.Event, 0, len(events))
	for _, e := range events {
		if e.Type != cell.Reasoning {
			plain = append(plain, cell.Event{Role: e.Role, Type: e.Type, Tool: e.Tool, Content: e.Content})
		}
	}
	return json.Marshal(map[string]any{"text": reply, "events": plain})
}

// withoutAsides takes out what passed between the model and the parts around this one, such as a load of a skill.
// The check at the end of the cell gets none of that, and the two must agree.
func withoutAsides(messages []chat.Message) (plain []chat.Message) {
	for i, m := range messages {
		hadCalls := len(m.Calls) > 0
		m.Calls = slices.DeleteFunc(slices.Clone(m.Calls), func(call chat.Call) bool {
			result := slices.IndexFunc(messages[i:], func(m chat.Message) bool { return m.CallID == call.ID })
			return result >= 0 && messages[i+result].By != ""
		})
		if m.By != "" || hadCalls && len(m.Calls) == 0 {
			continue
		}
		if m.Role == chat.User {
			m.Content, _, _ = strings.Cut(m.Content, "\n\n"+recalledHeading)
		}
		plain = append(plain, m)
	}
	return plain
}

// eventsOf spells a conversation as a cell's events.
func eventsOf(messages []chat.Message) (events []cell.Event) {
	tools := map[string]string{} // by the id of each call
	for _, m := range messages {
		switch m.Role {
		case chat.Assistant:
			events = append(events, cell.Turn(chat.Reply{Text: m.Content, Calls: m.Calls})...)
			for _, call := range m.Calls {
				tools[call.ID] = call.Name
			}
		case chat.Result:
			result := cell.Event{Role: m.Role, Type: cell.ToolResult, Tool: tools[m.CallID], Content: m.Content}
			events = append(events, result)
		case chat.User:
			events = append(events, cell.Event{Role: m.Role, Type: cell.Message, Content: m.Content})
		}
	}
	return events
}
