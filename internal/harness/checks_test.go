package harness

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/specs"
)

func inShell(t *testing.T, line string) specs.Checker {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	return specs.Checker{Check: []string{"sh", "-c", line}, Dir: t.TempDir()}
}

func TestTheLinterGetsTheCommandHoweverItIsGiven(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"c": "echo 'a"}`:                       "echo 'a",
		`{"c": ["/bin/bash", "-lc", "echo 'a"]}`: "echo 'a",
		`{"c": ["grep", "-c", "a (b"]}`:          "grep -c 'a (b'",
		`{"c": {"a": 1}}`:                        `{"a": 1}`,
	} {
		command, found := commandIn(chat.Call{Arguments: arguments}, "c")
		assert.True(t, found, arguments)
		assert.Equal(t, want, command)
	}
	command, _ := commandIn(chat.Call{Arguments: "echo 'a", Freeform: true}, "c")
	assert.Equal(t, "echo 'a", command)
}

func TestALinterStallsNoCall(t *testing.T) {
	for line, requests := range map[string]int{"exit 1": 3, "kill -9 $$": 1, "exit 127": 1, "exit 0": 1} {
		p := play(t, specs.Harness{Lint: &specs.Lint{Checker: inShell(t, line), Tool: "test", Field: "c", Tries: 2}}, 1, `test {"c": "x"}`)
		assert.Len(t, p.ran, 1, line)
		assert.Len(t, p.requests, requests, line)
	}
}

func TestTriesLastOverCallsAndStartAfreshWithTheUser(t *testing.T) {
	check := specs.Harness{DoneCheck: &specs.DoneCheck{Checker: inShell(t, "echo no; exit 1"), Tries: 2}}
	p := play(t, check, 2, "Done.", `edit {}`, "Done again.", "Done at last.")
	assert.Equal(t, "Done at last.", p.text)
	assert.Len(t, p.requests, 4)
	assert.Equal(t, notDone+"no\n(exit status 1)", p.last().Content)

	p = play(t, check, 2, "Done.")
	assert.Len(t, p.requests, 6)
}

func TestTheCheckIsShownNoLoadOfASkill(t *testing.T) {
	echo := specs.Harness{DoneCheck: &specs.DoneCheck{Checker: inShell(t, "cat; exit 1"), Tries: 1}}
	h, err := Load(echo)
	require.NoError(t, err)
	h.OfferSkills(someSkills)
	model := &script{lines: []string{`load_skill {"name": "pdf"}`, `load_skill {"name": "release"} | edit {}`, "Done."}}
	wrapped := h.ForCell(model)
	task := chat.Message{Role: chat.User, Content: "Ship it.\n\n" + recalledHeading + "A note."}
	req := chat.Request{Messages: []chat.Message{task}, Tools: tools, Log: func(chat.Aside) {}}
	reply, err := wrapped.Reply(t.Context(), req)
	require.NoError(t, err)
	req.Messages = append(req.Messages, reply.Turn(), chat.Message{Role: chat.Result, CallID: reply.Calls[0].ID, Content: "Edited."})
	_, err = wrapped.Reply(t.Context(), req)
	require.NoError(t, err)

	const events = `[{"role":"user","type":"message","content":"Ship it."},` +
		`{"role":"assistant","type":"tool_call","tool":"edit","content":"{}"},` +
		`{"role":"tool","type":"tool_result","tool":"edit","content":"Edited."},` +
		`{"role":"assistant","type":"message","content":"Done."}]`
	assert.Contains(t, model.last().Content, events)
}

func TestACheckThatHangsIsRed(t *testing.T) {
	c, err := loadChecker(doneCheckPart, inShell(t, "sleep 1000"))
	require.NoError(t, err)
	// The cell's clock stands still from the start, so that no slow machine can use it up.
	clock, cancel := limit.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	defer limit.Pause(clock)()
	var warning string
	f, err := checkWork(clock, c, &checkState{}, nil, "", func(a chat.Aside) { warning = a.Warning })
	require.NoError(t, err)
	assert.True(t, f.red())
	assert.Contains(t, warning, "did not end within 300ms")
}

func TestALongOutputKeepsBothEnds(t *testing.T) {
	short := shortened("first " + strings.Repeat("é", 1<<20) + " last")
	assert.Less(t, len(short), mostOutput+10)
	assert.Regexp(t, `(?s)^first é+\n\[\.\.\.\]\né+ last$`, short)
}
