package specs

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/token"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// A node is a value in a source. The schema has settled its type, so the
// readers below return the zero value only for a field that is absent.
type node struct {
	src        *source
	value      cue.Value
	name, path string
	near       token.Pos // of its parent, for a field that is absent
	written    any       // see [asWritten]; nil for any other value
}

func (n node) child(name string, value cue.Value) node {
	written, _ := n.written.(map[string]any)
	return node{n.src, value, name, strings.TrimPrefix(n.path+"."+name, "."), n.pos(), written[name]}
}

func (n node) get(name string) node {
	return n.child(name, n.value.LookupPath(cue.MakePath(cue.Str(name))))
}

func (n node) exists() bool { return n.value.Exists() }

func (n node) pos() token.Pos {
	if n.exists() && n.value.Pos().IsValid() {
		return n.value.Pos()
	}
	return n.near
}

func (n node) place() string { return n.src.place(n.pos(), n.path) }

// A noted is a mistake that the source has been told of, awaiting its hint.
type noted struct{ mistake *fault.Error }

func (m noted) hint(format string, args ...any) { m.mistake.Way = fmt.Sprintf(format, args...) }

func (n node) mistake(format string, args ...any) noted {
	err := fault.At(n.place(), format, args...)
	n.src.mistakes = append(n.src.mistakes, err)
	return noted{err}
}

func (n node) fields() (children []node) {
	it, err := n.value.Fields()
	for err == nil && it.Next() {
		children = append(children, n.child(it.Selector().Unquoted(), settled(it.Value())))
	}
	return children
}

// named is fields whose names the user chose, and which will be printed.
func (n node) named() []node {
	children := n.fields()
	for _, c := range children {
		if strings.TrimSpace(c.name) == "" || len(c.name) > 100 || strings.ContainsFunc(c.name, unicode.IsControl) {
			c.mistake("%s is not a valid name", text.Excerpt(c.name)).hint("use 1 to 100 printable characters")
		}
	}
	return children
}

func (n node) items() (children []node) {
	it, err := n.value.List()
	for err == nil && it.Next() {
		path := fmt.Sprintf("%s[%d]", n.path, len(children))
		item := node{src: n.src, value: settled(it.Value()), path: path, near: n.pos()}
		if written, _ := n.written.([]any); len(children) < len(written) {
			item.written = written[len(children)]
		}
		children = append(children, item)
	}
	return children
}

// settled picks the default of a value such as *0.7 | number.
func settled(v cue.Value) cue.Value {
	if d, ok := v.Default(); ok && v.Kind() == cue.BottomKind {
		return d
	}
	return v
}

func (n node) is(kind cue.Kind) bool { return n.exists() && settled(n.value).Kind()&kind != 0 }

// text is a string as it is, and any other value as JSON.
func (n node) text() string {
	if s, found := table.Text(n.written); found {
		return s
	}
	if s, err := n.value.String(); err == nil || !n.exists() {
		return s
	}
	data, _ := n.value.MarshalJSON()
	return string(data)
}

func (n node) words() (words []string) {
	for _, item := range n.items() {
		words = append(words, item.text())
	}
	return words
}

func (n node) argv() []string {
	argv := n.words()
	if n.exists() && (len(argv) == 0 || argv[0] == "") {
		n.mistake("names no program").hint(`write the program and its arguments, such as ["python3", "agent.py"]`)
	}
	return argv
}

func (n node) intOr(fallback int) int {
	if i, err := n.value.Int64(); err == nil {
		return int(i)
	}
	return fallback
}

func (n node) float() float64 {
	f, _ := settled(n.value).Float64()
	if f > 1e100 || f < -1e100 {
		n.mistake("is too large to compute with").hint("keep it under 1e100")
	}
	return f
}

func (n node) flag() bool {
	b, _ := n.value.Bool()
	return b
}

// dir is the folder of the file in which the value was written.
func (n node) dir() string {
	if name := cue.Dereference(n.value).Pos().Filename(); filepath.IsAbs(name) {
		return filepath.Dir(name)
	}
	return filepath.Dir(n.src.path)
}

func (n node) file() File {
	if !n.exists() {
		return File{}
	}
	path := filepath.FromSlash(n.text())
	if !filepath.IsAbs(path) {
		path = filepath.Join(n.dir(), path)
		n.noteIfImported(path)
	}
	return File{Path: path, Place: n.place()}
}

func (n node) paths() (paths []string) {
	for _, item := range n.items() {
		paths = append(paths, item.file().Path)
	}
	return paths
}

// oneOf returns the single one of these fields that is present.
func (n node) oneOf(names ...string) node {
	var found []string
	for _, name := range names {
		if n.get(name).exists() {
			found = append(found, name)
		}
	}
	switch len(found) {
	case 0:
		n.mistake("needs one of %s", strings.Join(names, ", ")).hint("add the one that fits")
		return node{}
	case 1:
	default:
		n.get(found[1]).mistake("cannot stand beside %s", found[0]).hint("keep one of them here")
	}
	return n.get(found[0])
}

// without refuses fields that would do nothing where they stand.
func (n node) without(why string, names ...string) {
	for _, name := range names {
		if field := n.get(name); field.exists() {
			field.mistake("has no meaning %s", why).hint("remove it")
		}
	}
}
