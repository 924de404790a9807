package world

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/shape"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// toolName is what every provider accepts.
var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (w *World) compileTools() error {
	w.schemas = map[string]*shape.Schema{}
	for i, t := range w.Tools {
		if _, twice := w.schemas[t.Name]; twice || !toolName.MatchString(t.Name) {
			return fault.At(w.Name, "%s will not do as a tool's name", text.Excerpt(t.Name)).
				Hint("give each its own, of up to 64 letters, digits, _ and -")
		}
		schema, err := shape.Compile(string(t.Parameters))
		if err != nil {
			return fault.Within(w.Name+": the parameters of "+t.Name, err)
		}
		w.schemas[t.Name] = schema
		w.Tools[i].Parameters = json.RawMessage(seal.Canonical(t.Parameters))
	}
	return nil
}

// arguments reads a call's arguments, or says to the arm what is wrong with the call.
func (w *World) arguments(tool, written string) (arguments map[string]any, complaint string) {
	schema, known := w.schemas[tool]
	if !known {
		var names []string
		for _, t := range w.Tools {
			names = append(names, t.Name)
		}
		return nil, fmt.Sprintf("Error: there is no tool named %q. The tools are: %s.",
			text.Head(tool, 100), strings.Join(names, ", "))
	}
	if json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(written), "{}")), &arguments) != nil || arguments == nil {
		return nil, fmt.Sprintf("Error: the arguments of %s are not a valid JSON object.", tool)
	}
	if misfit := schema.Misfit(arguments); misfit != "" {
		return nil, fmt.Sprintf("Error: invalid arguments for %s: %s.", tool, misfit)
	}
	return arguments, ""
}
