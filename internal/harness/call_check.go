package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/shape"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

type callCheck struct {
	inner chat.Model
	specs.CallCheck
	backstage
	schemas *cache[string, *shape.Schema]
}

func (c callCheck) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	if len(req.Tools) == 0 {
		return c.inner.Reply(ctx, req) // any that the params hold are not known here
	}
	return c.converse(ctx, req, c)
}

func (c callCheck) ask(ctx context.Context, req chat.Request, _ int) (chat.Reply, error) {
	reply, err := c.inner.Reply(ctx, req)
	for i, call := range reply.Calls {
		// A call that was cut off could be closed into one that the model never meant.
		cut := reply.Finish != chat.Stopped && i == len(reply.Calls)-1
		if !c.Repair || cut || c.complaint(req.Tools, call) == "" {
			continue
		}
		if mended := c.mend(req.Tools, call); c.complaint(req.Tools, mended) == "" {
			reply.Calls[i] = mended
			note := "repaired, from " + call.Name + " " + call.Arguments
			req.Log(chat.Aside{Part: callCheckPart, Tool: mended.Name, Text: note})
		}
	}
	return reply, err
}

// answer lets a bad call through in the end, so that the check cannot stall the work.
func (c callCheck) answer(_ context.Context, req chat.Request, call chat.Call, round int) (*chat.Aside, error) {
	if complaint := c.complaint(req.Tools, call); complaint != "" && round < c.Tries {
		return &chat.Aside{Part: callCheckPart, Text: "The call was not run: " + complaint, Bad: true}, nil
	}
	return nil, nil
}

// complaint says what is wrong with a call, and the fix. It is empty for a valid one.
func (c callCheck) complaint(tools []chat.Tool, call chat.Call) string {
	names := namesOf(tools)
	i := slices.Index(names, call.Name)
	if i < 0 {
		return fmt.Sprintf("there is no tool named %s. Call one of: %s.",
			text.Excerpt(call.Name), strings.Join(names, ", "))
	}
	if call.Freeform {
		return ""
	}
	schema := c.schema(tools[i])
	wrong := "they are not a valid JSON object"
	if arguments, ok := decode(cmp.Or(strings.TrimSpace(call.Arguments), "{}")).(map[string]any); ok {
		wrong = schema.Misfit(arguments)
		if wrong == "" {
			return ""
		}
	}
	return fmt.Sprintf("its arguments do not fit (%s). Call %s again, with arguments such as %s.",
		wrong, call.Name, outline(schema.Source, 0))
}

func namesOf(tools []chat.Tool) (names []string) {
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return names
}

// compiledTimes is about how much larger than its text a compiled schema is.
const compiledTimes = 20

// schema allows anything for a tool whose own cannot be read, since the call may be valid.
func (c callCheck) schema(t chat.Tool) *shape.Schema {
	schema, known := c.schemas.get(string(t.Parameters))
	if !known {
		var err error
		schema, err = shape.Compile(string(t.Parameters))
		if err != nil {
			schema, _ = shape.Compile("{}") // which is a schema
		}
		c.schemas.add(string(t.Parameters), schema, compiledTimes*len(t.Parameters))
	}
	return schema
}

func (c callCheck) mend(tools []chat.Tool, call chat.Call) chat.Call {
	names := namesOf(tools)
	if !slices.Contains(names, call.Name) {
		call.Name = cmp.Or(meant(call.Name[strings.LastIndexAny(call.Name, ".:/")+1:], names), call.Name)
	}
	i := slices.Index(names, call.Name)
	if i < 0 || c.complaint(tools, call) == "" {
		return call
	}
	source := loosened(call.Arguments)
	if twice, encoded := decode(source).(string); encoded {
		source = twice
	}
	value := decode(source)
	if kept, _ := json.Marshal(value); keysIn(string(kept)) < keysIn(source) {
		return call
	}
	schema := c.schema(tools[i])
	var spelt strings.Builder
	enc := json.NewEncoder(&spelt)
	enc.SetEscapeHTML(false)
	fitted := fit(unwrapped(value, call.Name, schema.Source), schema.Source)
	if enc.Encode(fitted) == nil {
		call.Arguments = strings.TrimSpace(spelt.String())
	}
	return call
}

// outline shows the shape of a schema's required values.
func outline(schema any, depth int) string {
	s, _ := schema.(map[string]any)
	if choices, ok := s["enum"].([]any); ok {
		data, _ := json.Marshal(choices[:min(len(choices), 12)]) // they came from JSON
		return "<one of " + strings.Trim(string(data), "[]") + ">"
	}
	switch kind := strings.Join(kinds(s), " or "); {
	case kind == "array" && depth < 3:
		return "[" + outline(s["items"], depth+1) + ", ...]"
	case depth == 0, kind == "object" && depth < 3:
		properties, _ := s["properties"].(map[string]any)
		var fields []string
		for _, name := range words(s["required"]) {
			fields = append(fields, fmt.Sprintf("%q: %s", name, outline(properties[name], depth+1)))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	default:
		return "<" + cmp.Or(kind, "value") + ">"
	}
}
