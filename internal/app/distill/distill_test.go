package distill

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/skill"
)

var someSources = []*Source{
	{ID: "s1", about: "the agent failed", text: "user: " + proposer.Spelt(`Open "C:\logs" and read it`) + "\nscore on correct: 0.000\n"},
	{ID: "s2", text: "assistant: \"Nothing was there to read.\"\n"},
}

func TestAQuotationMustBeInItsOwnSource(t *testing.T) {
	for words, stands := range map[string]bool{
		`Open "C:\logs" and`:         true,
		`Open \"C:\\logs\" and`:      true,
		"\"C:\\logs\"  and\nread it": true,
		`open "c:\logs" and`:         false,
		`Open ... and read it`:       false,
		"Nothing was there to read.": false,
		"the agent failed":           false,
		"score on correct: 0.000":    false,
		`user: "Open`:                false,
		"":                           false,
	} {
		assert.Equal(t, stands, whyUntrue(quoted{"s1", words}, someSources) == "", words)
	}
}

func TestEachRoleHasAFormat(t *testing.T) {
	for _, r := range roles {
		var format struct {
			Named struct{ Schema struct{ Required []string } } `json:"json_schema"`
		}
		require.NoError(t, json.Unmarshal(r.format(someSources), &format), r.name)
		assert.Contains(t, format.Named.Schema.Required, r.list)
		_, unread := readAnswer(chat.Reply{Text: r.answer}, r.list)
		assert.Empty(t, unread, "the form that the %s is shown", r.name)
	}
}

// FuzzAnswers gives one reply in every role. Whatever survives must make a skill that can be read again.
func FuzzAnswers(f *testing.F) {
	const quotes = `"quotes": [{"source": "s2", "text": "Nothing was there"}]`
	f.Add("```json\n" + `{"name": "İ: #", "lessons": [{"when": "---", "do": "<!-- a", ` + quotes + `}], "checks": [{"lesson": 1, "supported": true, ` +
		quotes + `}], "counterexamples": [{"lesson": "1", ` + quotes + `}]}` + "\n```")
	f.Add(`{"lessons": null} {"lessons": []}`)
	f.Fuzz(func(t *testing.T, reply string) {
		d := &draft{clean: func(s string) string { return s }}
		for _, r := range roles {
			a, unread := readAnswer(chat.Reply{Text: reply}, r.list)
			if unread != "" {
				return
			}
			r.take(d, a, someSources)
		}
		document, err := skill.New(d.plainName(), d.description(), nil, d.body())
		require.NoError(t, err)
		require.Equal(t, d.body(), document.Body)
	})
}
