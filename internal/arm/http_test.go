package arm

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/specs"
)

func FuzzBody(f *testing.F) {
	f.Add(`say "{{system}}" \ <b>`, "{{input}}")
	f.Add("{{history}}", "{{seed}}")
	template, err := parseBody(`{"a": ["{{input}}", "{{history}}"], "b": "{{system}}|{{input}}", "n": 12345678901234567890}`)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, input, system string) {
		input, system = strings.ToValidUTF8(input, "?"), strings.ToValidUTF8(system, "?")
		var sent struct {
			A []string
			B string
			N json.Number
		}
		require.NoError(t, json.Unmarshal(template.fill(cell.Job{Input: input}, system, "", ""), &sent))
		require.Equal(t, []string{input}, sent.A)
		require.Equal(t, system+"|"+input, sent.B)
		require.EqualValues(t, "12345678901234567890", sent.N)
	})
}

func FuzzResponse(f *testing.F) {
	const key = "tok-4f9a1c77d2e84b06"
	f.Add(`[{"text": "4", "usage": {"input_tokens": 9, "output_tokens": 1}, "steps": []}]`)
	f.Add(`[{"text": {"a": "tok\u002d4f9a1c77d2e84b06"}, "usage": 9, "steps": [{"tool": "` + key + `", "content": {"k": "\u0074ok-4f9a1c77d2e84b06"}}]}]`)
	f.Add(`{"0": "{\"` + key + `"}`)
	f.Add(`data: ` + key)
	f.Fuzz(func(t *testing.T, body string) {
		spec := &specs.HTTP{Reply: "0.text", Usage: "0.usage", Events: "0.steps"}
		reader := &responseReader{spec: spec, keys: provider.Keys{key}}
		read, loss := reader.read([]byte(body))
		if loss != nil {
			require.False(t, loss.Free)
			require.NotContains(t, loss.Cause+loss.Way, key)
			return
		}
		play := cell.Play{Events: opening(cell.Job{}, "?")}
		read.enter(&play, reader.keys)
		for _, e := range play.Events {
			require.False(t, reader.keys.InJSON(e.Tool+" "+e.Content))
		}
		require.False(t, reader.keys.InJSON(play.Text+" "+play.Reason))
	})
}
