// Package schema gives the CUE schema of specs as JSON Schema, for editors.
package schema

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/encoding/jsonschema"

	"github.com/masterwork/masterwork"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// definitions are those of the CUE schema that describe a whole file.
var definitions = map[string]string{"spec": "#Spec", "gate": "#Gate", "scene": "#Scene"}

// Kinds are the kinds of file that have a schema.
var Kinds = slices.Sorted(maps.Keys(definitions))

type object = map[string]any

// Of returns the JSON Schema of one kind of file.
func Of(kind string) (map[string]any, error) {
	definition, known := definitions[kind]
	if !known {
		return nil, fault.New("there is no schema named %q", kind).Hint("%s", text.Suggest(kind, Kinds))
	}
	root, err := generate(definition)
	if err != nil {
		return nil, err
	}
	shared, _ := root["$defs"].(object)
	correct(root, shared)
	root["title"] = "masterwork " + kind
	fieldsOf(root)["$schema"] = object{
		"type":        "string",
		"description": "Where an editor finds this schema. In a gate, add it before you freeze.",
	}
	return root, nil
}

func generate(definition string) (root object, err error) {
	source, err := masterwork.Shipped.ReadFile("specs/schema/schema.cue")
	if err != nil {
		return nil, err
	}
	ctx := cuecontext.New()
	generated, err := jsonschema.Generate(ctx.CompileBytes(source).LookupPath(cue.ParsePath(definition)), nil)
	if err != nil {
		return nil, err
	}
	err = ctx.BuildExpr(generated).Decode(&root)
	return root, err
}

// correct goes through a generated schema, and fixes what CUE's generator gets wrong.
func correct(value any, shared object) {
	switch node := value.(type) {
	case []any:
		for _, item := range node {
			correct(item, shared)
		}
	case object:
		for _, child := range node {
			correct(child, shared)
		}
		openEmptyObject(node)
		inlineEmbedded(node, shared)
		unwrapDescription(node)
	}
}

// openEmptyObject is for {...}, which takes any object. The generator lets it take only the empty one.
func openEmptyObject(node object) {
	if _, isObject := node["const"].(object); isObject {
		delete(node, "const")
		node["type"] = "object"
	}
}

// inlineEmbedded is for a definition that embeds another.
// The generator closes both, so that each would refuse the other's fields.
func inlineEmbedded(node, shared object) {
	ref, refers := node["$ref"].(string)
	if !refers || fieldsOf(node) == nil {
		return
	}
	embedded, _ := shared[path.Base(ref)].(object)
	maps.Copy(fieldsOf(node), fieldsOf(embedded))
	delete(node, "$ref")
}

// unwrapDescription joins a comment's lines, since an editor breaks them to its own width.
func unwrapDescription(node object) {
	if description, has := node["description"].(string); has {
		node["description"] = strings.ReplaceAll(description, "\n", " ")
	}
}

func fieldsOf(node object) object {
	fields, _ := node["properties"].(object)
	return fields
}
