package ablate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/ast/astutil"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"
	cuejson "cuelang.org/go/encoding/json"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// shorterArm is the candidate that has the shorter file.
const shorterArm = "shorter"

// notCopied are the fields that the written spec has of its own, or has no use for.
// The exceptions among them loosen a gate, and so are for a person to set.
var notCopied = []string{
	"name", "purpose", "arms", "improve", "reuse",
	"on_failure", "allow_missing", "allow_nonstandard", "allow_self_judged", "allow_seen", "allow_partial_ref",
}

// specText is the spec as it evaluates, with the incumbent, the shorter version of it, and the units set aside.
func specText(spec *specs.Spec, s *subject, w *Written) (string, error) {
	evaluated, err := specs.Evaluate(spec.Path)
	if err != nil {
		return "", err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, evaluated, "", "\t"); err != nil {
		return "", err
	}
	// The candidate is edited in place, so it needs a reading of its own.
	original, err := cuejson.Extract(spec.Path, indented.Bytes())
	if err != nil {
		return "", err
	}
	edited, err := cuejson.Extract(spec.Path, indented.Bytes())
	if err != nil {
		return "", err
	}
	dir := filepath.Dir(spec.Path)
	incumbent := valueOf(valueOf(original, "arms"), specs.Incumbent)
	shorter := valueOf(valueOf(edited, "arms"), specs.Incumbent)
	for _, name := range []string{"system", "overlay", "skills"} {
		replacePath(valueOf(shorter, name), dir, s.path, disk.Rel(dir, w.File))
	}

	arms := ast.NewStruct(specs.Incumbent, incumbent, shorterArm, shorter)
	file := &ast.File{Decls: []ast.Decl{&ast.Field{Label: ast.NewIdent("arms"), Value: arms}}}
	for _, field := range fieldsOf(original) {
		if !slices.Contains(notCopied, nameOf(field)) {
			file.Decls = append(file.Decls, field)
		}
	}
	body, err := format.Node(file)
	if err != nil {
		return "", err
	}
	was, now := disk.Rel(dir, s.path), disk.Rel(dir, w.File)
	whole, err := format.Source(fmt.Appendf(nil, specOpening,
		quote("Does "+now+" do as well as "+was+", for less?"), quote("it replaces "+was), quote(was+" stays"),
		quote(filepath.Base(w.Gate)), asideHalf, body))
	return string(whole), err
}

const specOpening = `purpose: {
	question: %s
	if_accepted: %s
	if_rejected: %s
}
gate: %s

// These are the units that masterwork ablate set aside. The other half chose the sections.
half: %d

%s`

func fieldsOf(value ast.Expr) (fields []*ast.Field) {
	if object, isObject := value.(*ast.StructLit); isObject {
		for _, declaration := range object.Elts {
			fields = append(fields, declaration.(*ast.Field)) // JSON has nothing else
		}
	}
	return fields
}

func nameOf(field *ast.Field) string {
	name, _, _ := ast.LabelName(field.Label)
	return name
}

// valueOf is nil for a field that is absent.
func valueOf(object ast.Expr, name string) ast.Expr {
	for _, field := range fieldsOf(object) {
		if nameOf(field) == name {
			return field.Value
		}
	}
	return nil
}

// replacePath changes each text inside a value that, read from dir, names the file at old.
func replacePath(value ast.Expr, dir, old, path string) {
	if value == nil {
		return
	}
	astutil.Apply(value, func(at astutil.Cursor) bool {
		word, isLiteral := at.Node().(*ast.BasicLit)
		if !isLiteral || isLabel(at) {
			return true
		}
		named, _ := literal.Unquote(word.Value) // what is not a text names no file
		if !filepath.IsAbs(named) {
			named = filepath.Join(dir, named)
		}
		if isSameFile(named, old) {
			word.Value = quote(path)
		}
		return true
	}, nil)
}

// isLabel spares an overlay's key, which often is the file's own name.
func isLabel(at astutil.Cursor) bool {
	if at.Parent() == nil {
		return false
	}
	field, inField := at.Parent().Node().(*ast.Field)
	return inField && ast.Node(field.Label) == at.Node()
}

// gateText has the running test, since that needs no pilot and can be extended.
func gateText(q quality, countsTokens bool) string {
	var out strings.Builder
	out.WriteString("// The shorter file may score at most this much worse. Settle each margin before you freeze.\n")
	out.WriteString("method: \"running\"\n")
	for _, rule := range q {
		name := quote(text.Prefix(rule.Axis.Name, 90) + "_holds")
		fmt.Fprintf(&out, "rules: %s: {axis: %s, holds_within: %.6g}\n", name, quote(rule.Axis.Name), rule.Threshold)
	}
	if countsTokens {
		fmt.Fprintf(&out, "rules: tokens_fall: {axis: %q, beats: \"noise\"}\n", cell.Tokens)
	}
	return out.String()
}

func quote(s string) string { return literal.String.Quote(s) }
