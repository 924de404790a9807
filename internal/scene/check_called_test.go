package scene

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/table"
)

const orderCase = `[{q: "?", order: "41", items: "[\"a\", 2]", gift: "TRUE", blank: " ", tool: "pay", trick: "{{order}}", boxed: "[\"{{order}}\"]"}]`

// playOfCalls has a call for each "TOOL ARGUMENTS" between semicolons. A ! before it makes it bad, and a - dropped.
func playOfCalls(s *Scene, calls string) cell.Play {
	play := cell.Play{Key: s.Job("x", s.Cases[0], 1).Key, Status: cell.Done}
	play.Events = []cell.Event{{Role: chat.User, Type: cell.Message}}
	for call := range strings.SplitSeq(calls, "; ") {
		tool, arguments, _ := strings.Cut(strings.TrimLeft(call, "!-"), " ")
		e := cell.Event{Role: chat.Assistant, Type: cell.ToolCall, Tool: tool, Content: arguments, Bad: call[0] == '!'}
		if call[0] == '-' {
			e.Type = cell.DroppedCall
		}
		play.Events = append(play.Events, e)
	}
	return play
}

func valueOf(t *testing.T, s *Scene, play cell.Play) *float64 {
	scores, err := s.Score(t.Context(), play, Env{})
	require.NoError(t, err)
	return scores[0].Value
}

func TestChecksOnCalls(t *testing.T) {
	for _, c := range []struct{ axis, passes, fails string }{
		{`called: "pay"`, `look; pay {"a": 1}`, `look; payment; !pay; -pay`},
		{`called: tool: "{{tool}}"`, `pay`, `look`},
		{`called: {tool: "pay", times: 2}`, `pay; look; pay`, `pay; pay; pay`},
		{`called: {tool: "pay", arguments: order: "{{order}}"}`, `pay {"order": 41.0, "more": 1}`, `pay {"order": 410}; pay {"order": "41.0"}; pay`},
		{`called: {tool: "pay", arguments: order: "#{{order}}"}`, `pay {"order": "#41"}`, `pay {"order": 41}`},
		{`called: {tool: "pay", arguments: order: 41}`, `pay {"order": "41"}`, `pay {"order": [41]}; pay {"order": null}`},
		{`called: {tool: "pay", arguments: n: 12345678901234567890}`, `pay {"n": 12345678901234567890}`, `pay {"n": 12345678901234567891}`},
		{`called: {tool: "pay", arguments: gift: "{{gift}}"}`, `pay {"gift": true}`, `pay {"gift": false}; pay {"gift": 1}`},
		{`called: {tool: "pay", arguments: gift: false}`, `pay {"gift": false}`, `pay {}; pay {"gift": 0}`},
		{`called: {tool: "pay", arguments: note: ""}`, `pay {"note": ""}`, `pay {}`},
		{`called: {tool: "pay", arguments: note: null}`, `pay {}`, `pay {"note": ""}; pay {"note": 0}`},
		{`called: {tool: "pay", arguments: items: "{{items}}"}`, `pay {"items": ["a", 2.0]}`, `pay {"items": [2, "a"]}; pay {"items": ["a", 2, 3]}`},
		{`called: {tool: "pay", arguments: to: city: "Ur"}`, `pay {"to": {"city": "Ur", "zip": 1}}`, `pay {"to": {"city": "ur"}}; pay {"to": "Ur"}`},
		{`called: {tool: "pay", arguments: a: "{{trick}}"}`, `pay {"a": "{{order}}"}`, `pay {"a": "41"}`},
		{`called: {tool: "pay", arguments: a: "{{boxed}}"}`, `pay {"a": ["{{order}}"]}`, `pay {"a": ["41"]}`},
		{`called: ["look", "pay"]`, `pay; look`, `pay; pay`},
		{`called: ["look", "pay"], in_order: true`, `pay; look; wait; pay`, `pay; look`},
		{`called: ["pay", "pay"], in_order: true`, `pay; pay`, `pay`},
		{`called: ["look", {tool: "pay", times: 1}], in_order: true`, `look; pay; look`, `pay; look; pay`},
		{`called: [{tool: "look", times: 2}, "pay"], in_order: true`, `look; look; pay`, `look; pay; look`},
		{`never_called: "pay"`, `look`, `pay`},
		{`never_called: "pay"`, `look`, `!pay {`},
		{`never_called: ["drop", "pay"]`, `look`, `look; -pay`},
		{`never_called: {tool: "pay", arguments: order: 41}`, `pay {"order": 42}; !pay {`, `pay all; pay {"order": "41"}`},
	} {
		s, err := load(t, orderCase, c.axis)
		require.NoError(t, err, c.axis)
		assert.Equal(t, new(1.0), valueOf(t, s, playOfCalls(s, c.passes)), c.axis)
		assert.Equal(t, new(0.0), valueOf(t, s, playOfCalls(s, c.fails)), c.axis)
	}
}

func TestACheckOnCallsSaysWhenItCannotTell(t *testing.T) {
	s, err := load(t, orderCase, `never_called: {tool: "pay", arguments: order: 41}`)
	require.NoError(t, err)
	assert.Nil(t, valueOf(t, s, playOfCalls(s, "pay order 41")))

	play := playOfCalls(s, "look")
	play.Opaque = true
	assert.Nil(t, valueOf(t, s, play))
	play.NoSteps = true
	assert.Equal(t, new(1.0), valueOf(t, s, play), "an empty list says that there was no call")
	assert.Nil(t, valueOf(t, s, cell.Play{Key: play.Key, Status: cell.Done, Recorded: true, Text: "Done."}))

	recorded := playOfCalls(s, `pay {"order": 41}`)
	recorded.Recorded = true
	assert.Equal(t, new(0.0), valueOf(t, s, recorded))
	recorded.History = 2
	assert.Equal(t, new(1.0), valueOf(t, s, recorded), "the case's earlier turns are not the arm's")
}

func TestChecksOnCallsThatCouldNotFailAreRefused(t *testing.T) {
	for axis, want := range map[string]string{
		`called: ["pay", "pay"]`:                                 "lists one call twice",
		`never_called: {tool: "pay", arguments: a: "{{blank}}"}`: "which is blank",
		`called: []`:                                      "lists no call",
		`never_called: ""`:                                "where a tool's name should be",
		`never_called: {tool: "pay", times: 1}`:           "allows no call at all",
		`called: "pay", in_order: true`:                   "only one call",
		`called: {tool: "pay", arguments: a: "{{ordr}}"}`: `uses the column "ordr"`,
	} {
		_, err := load(t, orderCase, axis)
		assert.ErrorContains(t, err, want, axis)
	}
}

func TestAnArgumentThatTheToolLacksIsRefused(t *testing.T) {
	const schema = `{"properties": {"order": {}, "to": {"properties": {"city": {}}}, "notes": {"type": "object"}}`
	for _, c := range []struct{ arguments, more, want string }{
		{`order: 1, to: city: "Ur"`, ``, ``},
		{`notes: any: 1`, ``, ``},
		{`order_id: 1`, `, "additionalProperties": true`, ``},
		{`order_id: 1`, ``, `the argument "order_id"`},
		{`to: town: "Ur"`, `, "additionalProperties": false`, `the argument "town"`},
	} {
		s, err := load(t, orderCase, `never_called: {tool: "pay", arguments: {`+c.arguments+`}}`)
		require.NoError(t, err)
		err = VetCalls(s, []chat.Tool{{Name: "pay", Parameters: []byte(schema + c.more + "}")}}, false)
		if c.want == "" {
			assert.NoError(t, err, c.arguments)
		} else {
			assert.ErrorContains(t, err, c.want)
		}
	}
}

func FuzzArgumentsHoldThemselves(f *testing.F) {
	f.Add(`{"a": [1e400, "2", {"b": null}], "c": true}`, `{"a": "[1]"}`)
	f.Fuzz(func(t *testing.T, got, wanted string) {
		a, _ := decodeExactly(got)
		b, _ := decodeExactly(wanted)
		holds(a, b, &table.Row{})
		require.True(t, holds(a, a, nil))
	})
}
