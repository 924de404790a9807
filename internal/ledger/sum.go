package ledger

import (
	"bytes"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/seal"
)

// sum goes in an entry's file name, so that an edit shows.
func sum(data []byte) string { return sumOf(seal.Canonical(data)) }

func sumOf(canonical string) string { return seal.Hash(canonical)[:10] }

// namedFor reports whether a file's name holds the sum of its content, which must be valid JSON.
//
// [seal.Canonical] would take most of the time of reading a ledger. An entry as masterwork
// wrote it only needs its keys sorted, so that is tried first. Sorting drops no value and
// changes none, so an entry that was edited cannot match that way either.
func namedFor(name string, data []byte) bool {
	holds := func(sum string) bool { return strings.Contains(name, "-"+sum+".") }
	return holds(sumOf(sortKeys(data))) || holds(sum(data))
}

// htmlEscapes are those that [seal.Canonical] writes, and an entry's file does not have.
var htmlEscapes = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`)

// sortKeys spells valid JSON with sorted keys and no spaces.
func sortKeys(data []byte) string {
	tokens := json.NewTokenizer(data)
	tokens.Next()
	return htmlEscapes.Replace(string(sortedValue(tokens)))
}

// sortedValue spells the value that begins at the present token, and stops at its last token.
func sortedValue(tokens *json.Tokenizer) []byte {
	switch tokens.Delim {
	case '[':
		return sortedArray(tokens)
	case '{':
		return sortedObject(tokens)
	}
	return tokens.Value
}

func sortedArray(tokens *json.Tokenizer) []byte {
	out := []byte{'['}
	for tokens.Next() && tokens.Delim != ']' {
		out = append(out, sortedValue(tokens)...) // the commas are tokens too
	}
	return append(out, ']')
}

func sortedObject(tokens *json.Tokenizer) []byte {
	type member struct{ key, value []byte }
	members := make([]member, 0, 32)
	size := len("{}")
	for tokens.Next() && tokens.Delim != '}' {
		if tokens.Delim == ',' {
			continue
		}
		key := tokens.Value
		tokens.Next() // the colon
		tokens.Next()
		value := sortedValue(tokens)
		members = append(members, member{key, value})
		size += len(key) + len(value) + len(":,")
	}
	slices.SortFunc(members, func(a, b member) int { return bytes.Compare(a.key, b.key) })
	out := append(make([]byte, 0, size), '{')
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, m.key...)
		out = append(out, ':')
		out = append(out, m.value...)
	}
	return append(out, '}')
}
