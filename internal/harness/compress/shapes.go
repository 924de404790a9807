package compress

import (
	"encoding/json"
	"strconv"
	"strings"
)

// legend explains the notation where it is first needed.
const legend = "#n(…) has the keys of #n{…}\n"

// shapes numbers the lists of keys that are in view. The first object of a shape
// is written #1{id:7,name:Ada}, and each later one #1(8,Grace).
type shapes struct {
	numbers   map[string]int
	explained bool
}

func newShapes() *shapes { return &shapes{numbers: map[string]int{}} }

// dataPassage rewrites JSON without loss, so there is nothing in it to prune.
func dataPassage(content string, data []node, known *shapes) *passage {
	p := &passage{forms: [levels]string{content, content, content, content}, values: scalars(content, data)}
	if data == nil {
		return p
	}
	var plain writer
	plain.lines(data)
	p.forms[tidy], p.forms[tight] = plain.String(), plain.String()

	factored := writer{shapes: known}
	factored.lines(data)
	form := factored.String()
	if factored.referred && !known.explained {
		form = legend + form
	}
	if len(rewrittenMarks[tight])+len(form) < len(content) {
		p.forms[tight] = form
		known.explained = known.explained || factored.referred
	} else {
		for _, shape := range factored.added { // never sent, so not to be referred to
			delete(known.numbers, shape)
		}
	}
	p.forms[remnant] = p.forms[tight]
	return p
}

// A writer spells JSON without spaces and, given shapes, without needless quotes or keys.
type writer struct {
	strings.Builder
	shapes   *shapes
	added    []string
	referred bool
}

func (w *writer) lines(data []node) {
	for i, n := range data {
		if i > 0 {
			w.WriteByte('\n')
		}
		w.value(n)
	}
}

func (w *writer) value(n node) {
	switch {
	case n.text == "[":
		w.list('[', nil, n.items, ']')
	case n.text != "{":
		w.scalar(n.text, "")
	case w.shapes != nil && len(n.keys) > 1 && w.tag(n.keys):
		w.list('(', nil, n.items, ')')
	default:
		w.list('{', n.keys, n.items, '}')
	}
}

// tag writes a shape's number, and reports whether its keys are in view already.
func (w *writer) tag(keys []string) bool {
	shape := strings.Join(keys, "")
	number, known := w.shapes.numbers[shape]
	if !known {
		number = len(w.shapes.numbers) + 1
		w.shapes.numbers[shape], w.added = number, append(w.added, shape)
	}
	w.WriteByte('#')
	w.WriteString(strconv.Itoa(number))
	w.referred = w.referred || known
	return known
}

func (w *writer) list(opening byte, keys []string, items []node, closing byte) {
	w.WriteByte(opening)
	for i, item := range items {
		if i > 0 {
			w.WriteByte(',')
		}
		if keys != nil {
			w.scalar(keys[i], ":")
			w.WriteByte(':')
		}
		w.value(item)
	}
	w.WriteByte(closing)
}

// scalar keeps a string's quotes if it could be misread without them, as "007" or "null" would be.
func (w *writer) scalar(text, reserved string) {
	if w.shapes != nil && text[0] == '"' {
		bare := text[1 : len(text)-1]
		trimmed := bare != "" && bare == strings.TrimSpace(bare)
		if trimmed && !strings.ContainsAny(bare, `,()[]{}#\`+reserved) && !literal(bare) {
			text = bare
		}
	}
	w.WriteString(text)
}

func literal(s string) bool {
	if s == "true" || s == "false" || s == "null" || strings.Trim(s, "0123456789.") == "" {
		return true
	}
	return strings.Trim(s, "0123456789.eE+-") == "" && json.Valid([]byte(s))
}
