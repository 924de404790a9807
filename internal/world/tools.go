package world

import (
	"encoding/json"
	"regexp"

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
			return fault.At(w.Name, "%s is not a valid name for a tool", text.Excerpt(t.Name)).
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
