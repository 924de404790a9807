package trace

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
)

// events reads a transcript of lines such as "call read {}", "result text" and "say text".
func events(lines ...string) (all []cell.Event) {
	for _, line := range lines {
		kind, rest, _ := strings.Cut(line, " ")
		e := map[string]cell.Event{
			"user": {Role: "user", Type: cell.Message}, "episode": {Role: "user", Type: cell.Episode},
			"say": {Role: "assistant", Type: cell.Message}, "think": {Role: "assistant", Type: cell.Reasoning},
			"call": {Role: "assistant", Type: cell.ToolCall}, "result": {Role: "tool", Type: cell.ToolResult},
		}[kind]
		if e.Content = rest; kind == "call" {
			e.Tool, e.Content, _ = strings.Cut(rest, " ")
		}
		all = append(all, e)
	}
	return all
}

func TestRepeats(t *testing.T) {
	for _, c := range []struct {
		first, firstResult, second, secondResult string
		repeat                                   bool
	}{
		{`{"a": 1, "b": "x"}`, "no", `{"b":"x","a":"1"}`, "no", true},
		{`{"cmd": "grep 'a b' f"}`, "", `{"cmd": " grep  \"a b\" f"}`, "", true},
		{`grep -r x`, "none", `grep  -r "x"`, "none\n", true},
		{`{"path": "fix.py"}`, "fix.py: denied", `{"path": "fix_v2.py"}`, "fix_v2.py: denied", true},
		{`pip install foo==1.2.3`, "no foo==1.2.3", `pip install foo==1.2.4`, "no foo==1.2.4", true},
		{`npm i foo@1.2`, "404", `npm i foo@1.3`, "404", true},
		{`npm i foo@2`, "404", `npm i foo@3`, "404", true},
		{`pip install foo==1.4`, "no version 1.4", `pip install foo==1.5`, "no version 1.5", true},
		{`ssh root@10.0.0.1`, "refused", `ssh root@10.0.0.2`, "refused", false},
		{`find id==1`, "none", `find id==2`, "none", false},
		{``, "x", `{}`, "x", true},
		{`{"order": "A-1001"}`, "not found", `{"order": "A-1002"}`, "not found", false},
		{`{"order": "ORD-V1001"}`, "not found", `{"order": "ORD-V1002"}`, "not found", false},
		{`{"order": 12345678901234567890}`, "no", `{"order": 12345678901234567891}`, "no", false},
		{`ping 10.0.0.1`, "down", `ping 10.0.0.2`, "down", false},
		{`add 1 23`, "ok", `add 12 3`, "ok", false},
		{`status`, "running", `status`, "done", false},
		{`describe`, "app-v1", `describe`, "app-v2", false},
	} {
		between := events("call t "+c.first, "result "+c.firstResult, "call other {}", "result x", "call t "+c.second, "result "+c.secondResult)
		require.Equal(t, c.repeat, Count(between, false)[cell.Repeats] == 1, c)
	}
}

func TestCounts(t *testing.T) {
	transcript := events(
		"user task", "say I will look.", "user Go on.", // idle
		"think hm", "say Looking.", `call read {"f": 1}`, `call read {"f": 2}`, "result one", "result two",
		`call read {"f": 2}`, "result two", // a repeat
		`call read {"f":`, "result eh", `call raed {}`, "result Error: Unknown tool raed", "call sh ls -l", "result a file on an unknown tool",
		"say Handing over.", "episode next",
		`call read {"f": 1}`, "result one", "say Done.",
	)
	want := map[string]float64{"turns": 9, "tool_calls": 7, "bad_calls": 2, "repeats": 1, "idle_turns": 1}
	require.Equal(t, want, Count(transcript, false))
	want["idle_turns"]++
	require.Equal(t, want, Count(transcript, true))
}
