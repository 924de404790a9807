package scene

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A check that looks for a mistyped tool or argument would score every cell alike.

// ReadsOwnCalls reports whether an axis looks for calls to a tool that the scene does not offer.
func ReadsOwnCalls(s *Scene, axis string) bool {
	c := s.checks.find(axis)
	if c == nil || c.calls == nil {
		return false
	}
	offered := chat.ToolNames(s.Needs().Tools)
	if s.Skills.Checked {
		offered = append(offered, cell.LoadSkill)
	}
	return slices.ContainsFunc(s.Cases, func(of *Case) bool { return !allAmong(toolsOf(c.calls, of.Row), offered) })
}

func allAmong(tools, known []string) bool {
	return !slices.ContainsFunc(tools, func(tool string) bool { return !slices.Contains(known, tool) })
}

// VetCalls refuses a check that looks for an argument which its tool does not have.
// If the known tools are all that any arm has, it also refuses one that looks for another tool.
func VetCalls(s *Scene, known []chat.Tool, areAll bool) error {
	for _, c := range s.checks {
		if err := vetCalls(s, c, known, areAll); err != nil {
			return err
		}
	}
	return nil
}

func vetCalls(s *Scene, c *check, known []chat.Tool, areAll bool) error {
	for _, w := range c.calls {
		vetted := map[string]bool{}
		for _, of := range s.Cases {
			name := w.tool.fill(of.Row)
			if vetted[name] || name == "" {
				continue
			}
			vetted[name] = true
			if err := vetCall(name, w, known, areAll); err != nil {
				return fault.Within(c.Place, err)
			}
		}
	}
	return nil
}

// vetCall takes an argument that any tool of the name has, since two arms may each have their own.
func vetCall(name string, w wantedCall, known []chat.Tool, areAll bool) (err error) {
	if areAll {
		way := "give the scene a world or mcp"
		if len(known) > 0 {
			way = text.Suggest(name, chat.ToolNames(known))
		}
		if isLoadSkill(name) {
			way = wayToSkills
		}
		const unknown = "looks for calls to %s, and no arm is offered a tool of that name"
		err = fault.New(unknown, text.Excerpt(name)).Hint("%s", way)
	}
	for _, tool := range known {
		if tool.Name != name {
			continue
		}
		err = vetArguments(name, w.arguments, tool.Parameters)
		if err == nil {
			return nil
		}
	}
	return err
}

// vetArguments goes only by a schema that lists its properties, and makes no room for others.
func vetArguments(tool string, wanted map[string]any, source json.RawMessage) error {
	var schema struct {
		Properties                                   map[string]json.RawMessage
		AdditionalProperties                         json.RawMessage
		PatternProperties, AnyOf, OneOf, AllOf, Then json.RawMessage
	}
	_ = json.Unmarshal(source, &schema) // what is no object lists no properties
	takesOthers := schema.AdditionalProperties != nil && string(schema.AdditionalProperties) != "false"
	hasBranches := slices.Concat(schema.PatternProperties, schema.AnyOf, schema.OneOf, schema.AllOf, schema.Then) != nil
	if len(schema.Properties) == 0 || takesOthers || hasBranches {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		property, listed := schema.Properties[name]
		if !listed {
			return fault.New("looks for the argument %s, which the tool %s does not have", text.Excerpt(name), tool).
				Hint("%s", text.Suggest(name, slices.Sorted(maps.Keys(schema.Properties))))
		}
		inner, _ := wanted[name].(map[string]any)
		if err := vetArguments(tool, inner, property); err != nil {
			return err
		}
	}
	return nil
}

// ChecksCalls reports whether an axis of a scene is a check on calls.
func ChecksCalls(s *Scene, axis string) bool {
	c := s.checks.find(axis)
	return c != nil && c.calls != nil
}
