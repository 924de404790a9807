package table

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// YAMLValue returns the first document of a YAML spec, with its values as [parseYAML] reads them.
func YAMLValue(name, content string) (any, error) {
	documents, err := yamlDocuments(name, content)
	if err != nil || len(documents) == 0 {
		return nil, err
	}
	r := newYAMLReader(name, content)
	r.ofSpec = true
	return r.value(documents[0])
}

// parseYAML reads a list of mappings, such a list inside a mapping, or one mapping to a document.
// Every value keeps its spelling, so 02134 and 1.10 are asked as they are written.
func parseYAML(name, content string, opt Options) (rows []Row, err error) {
	documents, err := yamlDocuments(name, content)
	if err != nil {
		return nil, err
	}
	r := newYAMLReader(name, content)
	for _, document := range documents {
		items, err := r.items(document, opt.Path)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			row, err := r.row(item)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	if len(documents) == 1 && documents[0].Kind == yaml.MappingNode && opt.Path == "" {
		noteOnOneObject(rows[0], opt)
		return rows, wrapper(rows[0], opt.Columns)
	}
	return rows, nil
}

var yamlComplaint = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// yamlDocuments leaves out the empty ones.
func yamlDocuments(name, content string) (documents []*yaml.Node, err error) {
	for dec := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document yaml.Node
		err := dec.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			m := yamlComplaint.FindStringSubmatch(err.Error())
			return nil, fault.At(strings.TrimSuffix(name+":"+m[1], ":"), "not valid YAML: %s", m[2]).Hint(YAMLHint)
		}
		if root := document.Content[0]; root.ShortTag() != "!!null" {
			documents = append(documents, root)
		}
	}
}

// YAMLHint is the way out of most mistakes in YAML.
const YAMLHint = `indent with spaces, and put a text that holds ": " or starts with {{ in 'quotes'`

// CommaHint is the way out where {answer: 1,000} was read as the answer 1 and a key 000.
const CommaHint = "inside YAML's {...} a comma ends a value, so put a value that holds one in 'quotes'"

type yamlReader struct {
	expansion
	// read holds each anchored value, which its aliases share, so a file that expands without end is refused
	// before it has taken any memory. The entry is nil while the value is being read.
	read map[*yaml.Node]*anchored
	// ofSpec is set for a spec, whose keys CUE checks. It joins the mappings of a key that is given twice.
	ofSpec bool

	content string
	lines   [][]rune // of the content, once they are needed
}

// anchored is a value, and what it adds to the file's expansion each time that it is used.
type anchored struct {
	value         any
	values, bytes int64
}

func newYAMLReader(name, content string) *yamlReader {
	return &yamlReader{expansion: expansion{name: name}, read: map[*yaml.Node]*anchored{}, content: content}
}

func (r *yamlReader) place(n *yaml.Node) string { return fmt.Sprintf("%s:%d", r.name, n.Line) }

func aliased(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// items returns the nodes of a document's rows.
func (r *yamlReader) items(n *yaml.Node, path string) ([]*yaml.Node, error) {
	if path == "" && n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}, nil
	}
	for key := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		if n.Kind != yaml.MappingNode {
			return nil, noObject(r.place(n), key)
		}
		var keys []string
		for pair := range slices.Chunk(n.Content, 2) {
			keys = append(keys, pair[0].Value)
		}
		i := slices.Index(keys, key)
		if i < 0 {
			return nil, noKey(r.place(n), key, keys)
		}
		n = aliased(n.Content[2*i+1])
	}
	if n.Kind != yaml.SequenceNode {
		return nil, noList(r.place(n), path)
	}
	return n.Content, nil
}

func (r *yamlReader) row(n *yaml.Node) (Row, error) {
	row := Row{Place: r.place(n)}
	value, err := r.value(n)
	if err != nil {
		return row, err
	}
	row.Values, _ = value.(map[string]any)
	if row.Values == nil {
		return row, fault.At(row.Place, "a row must be a mapping").Hint("write each as - {question: ..., answer: ...}")
	}
	return row, r.addRow(row.Place)
}

func (r *yamlReader) value(at *yaml.Node) (any, error) {
	n := aliased(at)
	if n.Anchor == "" {
		return r.convert(n)
	}
	known, begun := r.read[n]
	if known != nil {
		r.values += known.values
		r.bytes += known.bytes
		return known.value, r.check()
	}
	if begun {
		return nil, fault.At(r.place(at), "the alias *%s is inside its own anchor", n.Anchor).Hint("remove it")
	}
	r.read[n] = nil
	before := r.expansion
	value, err := r.convert(n)
	r.read[n] = &anchored{value, r.values - before.values, r.bytes - before.bytes}
	return value, err
}

func (r *yamlReader) convert(n *yaml.Node) (any, error) {
	r.addValue(len(n.Value))
	switch {
	case n.Kind == yaml.MappingNode:
		return r.mapping(n)
	case n.Kind == yaml.SequenceNode:
		return r.sequence(n)
	case n.ShortTag() == "!!null":
		return nil, nil
	case n.ShortTag() == "!!bool":
		return slices.Contains([]string{"true", "yes", "on", "y"}, strings.ToLower(n.Value)), nil
	case n.ShortTag() == "!!int", n.ShortTag() == "!!float":
		return NumberOrText(n.Value), nil
	}
	return n.Value, nil
}

func (r *yamlReader) sequence(n *yaml.Node) (any, error) {
	list := make([]any, 0, len(n.Content))
	for _, item := range n.Content {
		value, err := r.value(item)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}

func (r *yamlReader) mapping(n *yaml.Node) (any, error) {
	own := make(map[string]any, len(n.Content)/2)
	var merged []any
	for pair := range slices.Chunk(n.Content, 2) {
		key := aliased(pair[0])
		value, err := r.value(pair[1])
		if err != nil {
			return nil, err
		}
		_, repeated := own[key.Value]
		isEmpty := value == nil && pair[1].Value == ""
		switch list, isList := value.([]any); {
		case key.Kind != yaml.ScalarNode:
			return nil, fault.At(r.place(key), "a key is a list or a mapping").Hint(YAMLHint)
		case key.ShortTag() == "!!merge" && isList:
			merged = append(merged, list...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case repeated && r.ofSpec:
			own[key.Value] = joined(own[key.Value], value)
		case !r.ofSpec && n.Style&yaml.FlowStyle != 0 && isEmpty && !r.followsColon(pair[1]):
			return nil, fault.At(r.place(key), "%s is between commas with no value", text.Excerpt(key.Value)).
				Hint("%s", CommaHint)
		case repeated:
			return nil, fault.At(r.place(key), "the key %s is given twice", text.Excerpt(key.Value)).
				Hint(`keep one; each row of a list starts with "- "`)
		default:
			own[key.Value] = value
			r.bytes += int64(len(key.Value))
		}
	}
	if merged == nil {
		return own, nil
	}
	// A mapping's own keys win, and then those of the first that it merges.
	all := map[string]any{}
	for _, value := range slices.Backward(merged) {
		from, isMapping := value.(map[string]any)
		if !isMapping {
			return nil, fault.At(r.place(n), "<< merges something that is not a mapping").Hint("write <<: *NAME")
		}
		maps.Copy(all, from)
	}
	maps.Copy(all, own)
	return all, nil
}

// followsColon tells the empty value in {note: } from that in {a: 1,000}, which the library does not.
func (r *yamlReader) followsColon(value *yaml.Node) bool {
	if r.lines == nil {
		for line := range strings.Lines(r.content) {
			r.lines = append(r.lines, []rune(line))
		}
	}
	if value.Line > len(r.lines) {
		return false
	}
	line := r.lines[value.Line-1]
	for _, c := range slices.Backward(line[:min(len(line), value.Column-1)]) {
		if c != ' ' {
			return c == ':'
		}
	}
	return false
}

// joined has the keys of two mappings. Of any other values, which must be equal, it is the first.
func joined(a, b any) any {
	first, isMapping := a.(map[string]any)
	second, _ := b.(map[string]any)
	if !isMapping {
		return a
	}
	all := maps.Clone(first)
	for key, value := range second {
		if earlier, both := all[key]; both {
			value = joined(earlier, value)
		}
		all[key] = value
	}
	return all
}
