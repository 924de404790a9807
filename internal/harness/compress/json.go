package compress

import (
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

const jsonSpace = " \t\r\n"

// A node is a JSON value as it was spelled, which decoding would not preserve.
type node struct {
	text  string   // a scalar with its quotes, or the opening bracket
	keys  []string // with their quotes
	items []node
}

// dataOf reads a tool's result that is JSON, or JSON on each line. One that only
// opens as JSON does, being broken or too deep, is a single scalar and so is kept whole.
func dataOf(m chat.Message) (data []node, ok bool) {
	text := strings.Trim(m.Content, jsonSpace)
	if m.Role != chat.Result || text == "" {
		return nil, false
	}
	if json.Valid([]byte(text)) {
		n, _ := parse(text)
		return []node{n}, true
	}
	inner := strings.TrimLeft(text, "[{"+jsonSpace)
	opening := text[:len(text)-len(inner)]
	opensAsJSON := opening != "" && (strings.HasPrefix(inner, `"`) || strings.HasPrefix(opening, "[[["))
	if !opensAsJSON {
		return nil, false
	}
	for line := range strings.Lines(text) {
		line = strings.Trim(line, jsonSpace)
		if line == "" {
			continue
		}
		if !json.Valid([]byte(line)) {
			return nil, true
		}
		n, _ := parse(line)
		data = append(data, n)
	}
	return data, true
}

// parse reads one value from the front of JSON that is known to be valid.
func parse(s string) (n node, rest string) {
	end := 1
	switch s[0] {
	case '{', '[':
		n.text, rest = s[:1], s[1:]
		for {
			rest = strings.TrimLeft(rest, ",:"+jsonSpace)
			if rest[0] == '}' || rest[0] == ']' {
				return n, rest[1:]
			}
			var item node
			item, rest = parse(rest)
			isKey := n.text == "{" && len(n.keys) == len(n.items)
			if isKey {
				n.keys = append(n.keys, item.text)
			} else {
				n.items = append(n.items, item)
			}
		}
	case '"':
		for ; s[end] != '"'; end++ {
			if s[end] == '\\' {
				end++
			}
		}
		end++
	default:
		end = strings.IndexAny(s, ",]}"+jsonSpace)
		if end < 0 {
			end = len(s)
		}
	}
	return node{text: s[:end]}, s[end:]
}

// scalars lists the critical values of a result that [dataOf] has read.
func scalars(content string, data []node) (values []string) {
	if data == nil {
		return []string{strings.Trim(content, jsonSpace)}
	}
	var walk func([]node)
	walk = func(nodes []node) {
		for _, n := range nodes {
			switch {
			case n.text == "{" || n.text == "[":
				walk(n.items)
			case n.text[0] != '"':
				values = append(values, n.text)
			case len(n.text) > len(`""`):
				values = append(values, n.text[1:len(n.text)-1])
			}
		}
	}
	walk(data)
	return values
}
