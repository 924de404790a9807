package arm

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A response is what lay at an arm's paths in a service's answer. Keys have not been struck from it.
type response struct {
	reply  string
	usage  reportedUsage
	events []reportedEvent
	// malformed says why its usage or events could not be read.
	malformed error
}

// A responseReader follows an arm's paths. It is safe for concurrent use.
//
// Until some response has had a value at a path, its absence is taken for a mistake in the spec.
type responseReader struct {
	spec *specs.HTTP
	keys provider.Keys

	foundReply, foundUsage, foundEvents atomic.Bool
}

// read gives a loss for a body without a reply, which is never taken for an empty answer.
func (r *responseReader) read(body []byte) (*response, *chat.Loss) {
	sent, isJSON := fieldsIn(string(body))
	reply, present := sent.Text(r.spec.Reply)
	if !isJSON {
		return nil, &chat.Loss{
			Cause:    r.spec.URL + " answered with no JSON object or list: " + r.excerpt(body),
			Way:      "check the arm's url, and that its body asks for one whole response and not a stream",
			Kind:     "the response was not JSON",
			Misnamed: !r.foundReply.Load(),
		}
	}
	if !present {
		return nil, r.lacks(body, "reply", r.spec.Reply, !r.foundReply.Load())
	}
	r.foundReply.Store(true)

	read := &response{reply: reply}
	hasUsage, badUsage := readAt(sent, r.spec.Usage, read.readUsage)
	hasEvents, badEvents := readAt(sent, r.spec.Events, read.readEvents)
	read.malformed = errors.Join(badUsage, badEvents)
	if hasUsage {
		r.foundUsage.Store(true)
	}
	if hasEvents {
		r.foundEvents.Store(true)
	}
	switch {
	case !r.foundUsage.Load():
		return nil, r.lacks(body, "usage", r.spec.Usage, true)
	case !r.foundEvents.Load():
		return nil, r.lacks(body, "events", r.spec.Events, true)
	}
	return read, nil
}

// fieldsIn takes a JSON object, or a list as the fields 0, 1 and so on.
func fieldsIn(body string) (_ table.Row, isJSON bool) {
	value, _ := decodeJSON(strings.TrimPrefix(body, "\ufeff")) // it is nil if that fails
	fields, isObject := value.(map[string]any)
	list, isList := value.([]any)
	if isList {
		fields = make(map[string]any, len(list))
	}
	for i, item := range list {
		fields[strconv.Itoa(i)] = item
	}
	return table.Row{Values: fields}, isObject || isList
}

// readAt has read take the value at a path. sound reports whether the path is known to be right.
// No path at all is sound, and so is one that leads to null.
func readAt(sent table.Row, path string, read func(data []byte) (bool, error)) (sound bool, err error) {
	if path == "" {
		return true, nil
	}
	value, found := sent.Lookup(path)
	data, present := table.Text(value)
	if !present {
		return found, nil
	}
	return read([]byte(data))
}

// readUsage also takes a number alone, as the total of the tokens.
func (r *response) readUsage(data []byte) (sound bool, err error) {
	var total float64
	if json.Unmarshal(data, &total) == nil {
		r.usage.Total = &total
		return true, nil
	}
	if json.Unmarshal(data, &r.usage) != nil {
		r.usage = reportedUsage{}
		return false, errors.New("its usage is not an object of numbers")
	}
	return r.usage != reportedUsage{}, nil
}

func (r *response) readEvents(data []byte) (sound bool, err error) {
	if json.Unmarshal(data, &r.events) != nil {
		r.events = nil
		return false, errors.New("its events are not a list of objects such as {type, tool, content}")
	}
	return true, nil
}

// whatPathsHold words what must lie at each of an arm's paths.
var whatPathsHold = map[string]string{
	"reply":  "the answer",
	"usage":  "an object such as {input_tokens, output_tokens}, or remove it",
	"events": "a list of objects such as {type, tool, content}, even an empty one, or remove it",
}

// lacks is the loss of a response that has nothing of use at one of the arm's paths.
func (r *responseReader) lacks(body []byte, field, path string, misnamed bool) *chat.Loss {
	lacking := fmt.Sprintf("%s answered with no %s at %q", r.spec.URL, field, path)
	loss := &chat.Loss{
		Cause:    lacking + ": " + r.excerpt(body),
		Kind:     "the response had no " + field,
		Misnamed: misnamed,
	}
	if !misnamed {
		loss.Way = `have the service answer every case, with "" where the agent has nothing to say`
		return loss
	}
	loss.Way = fmt.Sprintf("fix %s in the arm's http, so that it is the path of %s", field, whatPathsHold[field])
	// The suggestion may quote the start of a text, so the keys go first.
	struck, _ := fieldsIn(r.keys.FromError(string(body)))
	if _, found := struck.Lookup(path); !found && len(struck.Values) > 0 {
		loss.Cause = fmt.Sprintf("%s (%s): %s", lacking, struck.Suggest(path), r.excerpt(body))
	}
	return loss
}

func (r *responseReader) excerpt(body []byte) string {
	return text.Head(text.Squeeze(redact.Text(r.keys.FromError(string(body)))), 300)
}

// enter fills in a play, with the keys struck out.
func (r *response) enter(play *cell.Play, keys provider.Keys) {
	first := len(play.Events)
	enterEvents(play, r.events)
	strike := func(s *string) {
		if keys.InJSON(*s) {
			play.Leaked = true
			*s = keys.FromError(*s) // this also finds a key that is escaped
		}
	}
	for i := first; i < len(play.Events); i++ {
		e := &play.Events[i]
		for _, s := range []*string{&e.Role, &e.Type, &e.Tool, &e.Content} {
			strike(s)
		}
	}
	strike(&r.reply)
	if err := errors.Join(r.usage.enter(play), r.malformed); err != nil {
		play.Status = cell.Failed
		play.Reason = "the service's response cannot be read: " + text.Squeeze(err.Error())
		return
	}
	enterAnswer(play, r.reply)
}
