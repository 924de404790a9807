package specs

import (
	_ "embed"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/text"
)

//go:embed schema/schema.cue
var schemaText string

func schema(ctx *cue.Context, definition string) cue.Value {
	return ctx.CompileString(schemaText).LookupPath(cue.ParsePath(definition))
}

// conform checks a value against the schema one field at a time. Unifying the
// whole would be shorter, but gives five errors for one slip and hints for none.
func (n node) conform(shape cue.Value, want string) {
	if attr := shape.Attribute("want"); attr.Err() == nil {
		want, _ = attr.String(0) // a test reads every attribute
	}
	kind := n.value.Kind()
	if kind != cue.StructKind && kind != cue.ListKind {
		if shape.Unify(n.value).Validate(cue.Concrete(true)) != nil {
			n.mistake("%s", n.described()).hint("write %s", want)
		}
		return
	}
	if shape.IncompleteKind()&kind == 0 {
		n.mistake("%s", n.described()).hint("write %s", want)
		return
	}
	if kind == cue.ListKind {
		item := shape.Unify(n.src.cue.CompileString("[...]")).LookupPath(cue.MakePath(cue.AnyIndex))
		for _, child := range n.items() {
			// Rows are open, and there may be thousands.
			if child.value.Kind() != cue.StructKind || item.IncompleteKind() != cue.StructKind {
				child.conform(item, want+"; this item is not of that kind")
			}
		}
		return
	}
	n.conformFields(shape.Unify(n.src.cue.CompileString("{}")))
}

func (n node) conformFields(shape cue.Value) {
	var names, required []string
	shapes := map[string]cue.Value{}
	for it, _ := shape.Fields(cue.Optional(true)); it.Next(); {
		name := it.Selector().Unquoted()
		names, shapes[name] = append(names, name), it.Value()
		if it.Selector().ConstraintType() == cue.RequiredConstraint {
			required = append(required, name)
		}
	}
	anyName := shape.LookupPath(cue.MakePath(cue.AnyString))
	for _, child := range n.fields() {
		if n.path == "" && child.name == "$schema" && child.value.Kind() == cue.StringKind {
			continue // it tells an editor where the JSON Schema is
		}
		if field, ok := shapes[child.name]; ok {
			child.conform(field, "")
		} else if len(names) > 0 {
			child.mistake("no such field").hint("%s", suggestField(child.name, names))
			meant := text.Closest(child.name, names)
			required = slices.DeleteFunc(required, func(name string) bool { return name == meant })
		} else if anyName.IncompleteKind() != cue.TopKind {
			child.conform(anyName, "")
		}
	}
	for _, name := range required {
		if field := n.get(name); !field.exists() {
			attr := shapes[name].Attribute("want")
			want, _ := attr.String(0)
			field.mistake("is missing").hint("add %s: %s", name, want)
		}
	}
}

// elsewhere are names that other tools use, and what stands for them here.
var elsewhere = map[string]string{
	"api_key": "key_env", "key": "key_env", "base_url": "endpoint", "url": "endpoint", "prompt": "system",
	"temperature": "params", "max_tokens": "params", "top_p": "params", "regex": "matches", "question": "ask",
	"environment": "env", "max_output_tokens": "params", "extra_headers": "headers", "default_headers": "headers",
	"endpoint": "url", "key_env": "headers_env",
}

func suggestField(name string, names []string) string {
	if here := elsewhere[name]; here == "params" && slices.Contains(names, here) {
		return "put it inside params"
	} else if slices.Contains(names, here) {
		return "did you mean \"" + here + "\"?"
	}
	return text.Suggest(name, names)
}

// described says what a wrong value is.
func (n node) described() string {
	switch kind := n.value.Kind(); {
	case kind == cue.StructKind:
		return "cannot be a {...} of fields"
	case kind == cue.ListKind:
		return "cannot be a list"
	case kind == cue.NullKind, n.path == "" && n.text() == "null":
		return "is empty"
	case strings.HasSuffix(n.path, "key_env"):
		return "is not a variable's name" // and may be a key, so it is not repeated
	case strings.Contains(n.path+".", ".env."):
		return "is not of the right type" // and may be a key too
	case kind == cue.StringKind:
		return "cannot be " + text.Excerpt(n.text())
	}
	return "cannot be " + text.Head(n.text(), 40)
}
