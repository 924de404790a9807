package recorded

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

var pythonWords = map[string]string{"NaN": "null", "Infinity": `"Infinity"`, "-Infinity": `"-Infinity"`}

// strictJSON mends the words that Python writes and JSON lacks. NaN is an
// absent value. Infinity becomes text, and so is refused as a score.
func strictJSON(content string) string {
	if !strings.Contains(content, "NaN") && !strings.Contains(content, "Infinity") {
		return content
	}
	var out strings.Builder
	done, quoted := 0, false
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case !quoted && (c == 'N' || c == 'I' || c == '-'):
			for python, strict := range pythonWords {
				if strings.HasPrefix(content[i:], python) {
					out.WriteString(content[done:i] + strict)
					done = i + len(python)
					i = done - 1
					break
				}
			}
		}
	}
	return out.String() + content[done:]
}

// decode keeps numbers as written, since a float would round a long id.
func decode(place, content string, into any) error {
	dec := json.NewDecoder(strings.NewReader(content))
	dec.UseNumber()
	err := dec.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.At(place, "%s holds a JSON %s, which this format never has there", wrong.Field, wrong.Value).
			Hint("restore the file, or export the results as a table with case_id and a column for each axis")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.At(place, "the file ends too soon").Hint("it may have been cut short; save it again")
	}
	if err != nil {
		return fault.At(place, "not valid JSON: %v", err).Hint("restore the file from the tool that wrote it")
	}
	return nil
}

// decodeFile reads a file that lies beside the one named.
func decodeFile(path string, into any) error {
	content, err := text.Read(path, limit.CasesFile)
	if err != nil {
		return err
	}
	return decode(text.Path(path), strictJSON(content), into)
}

// spell gives a string as it is, nothing for null, and any other value as JSON.
func spell(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case json.Number:
		if !strings.ContainsAny(string(v), ".eE") {
			return string(v) // a whole number has one spelling
		}
	}
	data, _ := json.Marshal(value) // what was decoded encodes
	return seal.Canonical(data)
}

// fingerprint is alike for values that are alike.
func fingerprint(values ...any) string { return seal.Hash(norm.NFC.String(spell(values)))[:16] }

// dig follows keys through nested objects, to nil if one is absent.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// withoutNulls copies a value without its null fields, which one version of a tool writes and the next does not.
func withoutNulls(value any) any {
	switch v := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, inner := range v {
			if inner != nil {
				kept[key] = withoutNulls(inner)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(v))
		for i, inner := range v {
			kept[i] = withoutNulls(inner)
		}
		return kept
	}
	return value
}
