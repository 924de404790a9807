package specs

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/disk"
)

// Evaluate gives the spec at path as JSON, for a program that writes another spec into the same folder.
// A path that an imported file names is spelt from that folder, and YAML's cases keep their spelling.
func Evaluate(path string) ([]byte, error) {
	root, err := open(path, "#Spec")
	if err != nil {
		return nil, err
	}
	// Only the readers know which texts are paths.
	root.src.imported = map[string]string{}
	if _, err := readSpec(root); err != nil {
		return nil, err
	}
	return []byte(plainJSON(root)), nil
}

// plainJSON keeps the order of fields, which matters in some, such as a rubric's labels.
func plainJSON(n node) string {
	if n.path == "scenes" {
		n = asWritten(n)
	}
	var parts []string
	switch {
	case n.is(cue.StructKind):
		for _, field := range n.fields() {
			parts = append(parts, jsonOf(field.name)+":"+plainJSON(field))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case n.is(cue.ListKind):
		for _, item := range n.items() {
			parts = append(parts, plainJSON(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case n.written != nil:
		return jsonOf(n.written)
	case n.src.imported[n.path] != "":
		return jsonOf(n.src.imported[n.path])
	}
	return jsonOf(n.value)
}

// noteIfImported keeps, for [Evaluate], a path that was written in another folder than the spec's.
func (n node) noteIfImported(path string) {
	own := filepath.Dir(n.src.path)
	if n.src.imported != nil && n.dir() != own {
		n.src.imported[n.path] = disk.Rel(own, path)
	}
}

func jsonOf(value any) string {
	data, _ := json.Marshal(value) // the spec has been evaluated, so every value encodes
	return string(data)
}
