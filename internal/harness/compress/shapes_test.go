package compress_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/harness/compress"
)

var (
	opener = regexp.MustCompile(`^(#\d+)?[\[{(]`)
	key    = regexp.MustCompile(`^("(\\.|[^"\\])*"|[^:]+)`)
	scalar = regexp.MustCompile(`^("(\\.|[^"\\])*"|[^,)}\]]+)`)
)

// A reader turns rewritten results back into JSON, knowing only what a model is shown.
type reader struct {
	rest string
	keys map[string][]string
}

func (r *reader) take(pattern *regexp.Regexp) string {
	found := pattern.FindString(r.rest)
	r.rest = r.rest[len(found):]
	return found
}

func quoted(s string) string {
	if strings.HasPrefix(s, `"`) {
		return s
	}
	return `"` + s + `"`
}

func (r *reader) value() string {
	opening := r.take(opener)
	if opening == "" {
		s := r.take(scalar)
		if json.Valid([]byte(s)) {
			return s
		}
		return quoted(s)
	}
	tag, bracket := opening[:len(opening)-1], opening[len(opening)-1]
	var items, keys []string
	for !strings.ContainsAny(r.rest[:1], ")]}") {
		r.rest = strings.TrimPrefix(r.rest, ",")
		name := ""
		if bracket == '{' {
			name, r.rest = quoted(r.take(key))+":", r.rest[1:]
		}
		keys, items = append(keys, name), append(items, r.value())
	}
	r.rest = r.rest[1:]
	if bracket == '[' {
		return "[" + strings.Join(items, ",") + "]"
	}
	for i := range items {
		if bracket == '(' {
			keys[i] = tag + "." + string(rune('a'+i)) + ":" // named once the whole result is read
		} else if tag != "" {
			r.keys[tag] = keys
		}
		items[i] = keys[i] + items[i]
	}
	return "{" + strings.Join(items, ",") + "}"
}

func (r *reader) result(text string) string {
	r.rest = text[strings.LastIndexByte(text, '\n')+1:]
	restored := r.value()
	for tag, keys := range r.keys {
		for i, name := range keys {
			restored = strings.ReplaceAll(restored, tag+"."+string(rune('a'+i))+":", name)
		}
	}
	return restored
}

func TestRewrittenJSONReadsBack(t *testing.T) {
	eachAuthor(t, 200, func(t *testing.T, a *author) {
		results := []string{a.json(3), a.json(2), a.json(1), a.json(3), a.json(2), a.json(3)}
		messages := then(reads(results...), "Go on.")
		s := compress.Settings{Budget: 1 + a.IntN(tokens(messages)), Limit: a.IntN(2) * a.IntN(tokens(messages))}
		r := reader{keys: map[string][]string{}}
		for i, m := range fit(t, messages, 0, s).Messages {
			if strings.HasPrefix(m.Content, "[rewritten") {
				var want bytes.Buffer
				require.NoError(t, json.Compact(&want, []byte(messages[i].Content)))
				require.Equal(t, want.String(), r.result(m.Content))
			}
		}
	})
}
