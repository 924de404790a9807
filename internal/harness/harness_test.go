package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

// A script is a model that gives its lines in order, and then its last for ever.
// A line is text, or calls written as "name arguments" and joined by " | ".
type script struct {
	lines    []string
	requests []chat.Request
}

func (s *script) Reply(_ context.Context, req chat.Request) (r chat.Reply, _ error) {
	line := s.lines[min(len(s.requests), len(s.lines)-1)]
	if s.requests = append(s.requests, req); !strings.Contains(line, " {") {
		return chat.Reply{Text: line}, nil
	}
	for i, call := range strings.Split(line, " | ") {
		name, arguments, _ := strings.Cut(call, " ")
		r.Calls = append(r.Calls, chat.Call{ID: fmt.Sprint(len(s.requests), "-", i), Name: name, Arguments: arguments})
	}
	return r, nil
}

func (s *script) last() chat.Message {
	messages := s.requests[len(s.requests)-1].Messages
	return messages[len(messages)-1]
}

type played struct {
	*script
	ran    []string // the calls that reached their tools
	asides []chat.Aside
	text   string
}

var tools = []chat.Tool{
	{Name: "test"},
	{Name: "edit"},
	{Name: "read", Parameters: json.RawMessage(`{"properties": {"line": {"type": "integer"}}, "required": ["line"]}`)},
}

// play holds a conversation of so many turns, in which every tool always gives the same.
func play(t *testing.T, spec specs.Harness, turns int, lines ...string) *played {
	h, err := Load(spec)
	require.NoError(t, err)
	p := &played{script: &script{lines: lines}}
	model := h.ForCell(p.script)
	req := chat.Request{
		Messages: []chat.Message{{Role: chat.System, Content: "Work."}, {Role: chat.Assistant, Content: "An example."}, {Role: chat.User, Content: "Mend it."}},
		Start:    2, Tools: tools, Log: func(a chat.Aside) { p.asides = append(p.asides, a) },
	}
	for range turns {
		before := slices.Clone(req.Messages)
		reply, err := model.Reply(t.Context(), req)
		require.NoError(t, err)
		require.Equal(t, before, req.Messages, "the caller's messages are its own")
		p.text, req.Messages = reply.Text, append(req.Messages, reply.Turn())
		for _, c := range reply.Calls {
			p.ran = append(p.ran, c.Name+" "+c.Arguments)
			req.Messages = append(req.Messages, chat.Message{Role: chat.Result, CallID: c.ID, Content: c.Name + " says no"})
		}
		if len(reply.Calls) == 0 {
			req.Messages = append(req.Messages, chat.Message{Role: chat.User, Content: "Go on."})
		}
	}
	for _, sent := range p.requests {
		var waiting []string
		for _, m := range sent.Messages {
			if m.Role == chat.Result {
				require.Contains(t, waiting, m.CallID)
				waiting = slices.DeleteFunc(waiting, func(id string) bool { return id == m.CallID })
				continue
			}
			require.Empty(t, waiting, "every call has its result before the next turn")
			for _, c := range m.Calls {
				waiting = append(waiting, c.ID)
			}
		}
		require.Empty(t, waiting)
	}
	return p
}

func breaker(exempt ...string) specs.Harness {
	return specs.Harness{LoopBreaker: &specs.LoopBreaker{After: 1, Refusals: 2, Exempt: exempt}}
}

func TestALoopIsWarnedOfThenRefusedThenClosed(t *testing.T) {
	p := play(t, breaker(), 3, `test {"a": 1}`, `test {"a":1}`, `test { "a": 1 }`, `test {"a": 1}`, "It is blocked.")
	assert.Len(t, p.ran, 2)
	assert.Equal(t, "It is blocked.", p.text)
	var ends []string
	for _, req := range p.requests[1:] {
		ends = append(ends, req.Messages[len(req.Messages)-1].Content)
	}
	assert.Equal(t, []string{"test says no", "test says no\n\n" + warning, refusal + "test says no", closing}, ends)
	assert.True(t, p.requests[4].Mute)
}

func TestAModelThatIgnoresTheBreakerStillEndsItsTurn(t *testing.T) {
	p := play(t, breaker(), 3, `test {}`)
	assert.Len(t, p.ran, 2)
	assert.Len(t, p.requests, 5)
}

func TestCallsInTurnAreALoopToo(t *testing.T) {
	p := play(t, breaker(), 5, `test {}`, `edit {}`, `test {}`, `edit {}`, `test {}`, "Stuck.")
	assert.Len(t, p.ran, 4)
}

func TestVersionAfterVersionIsALoopInTheEnd(t *testing.T) {
	p := play(t, breaker(), 5, `test {"f": "a_v1"}`, `test {"f": "a_v2"}`, `test {"f": "a_v3"}`, `test {"f": "a_v4"}`, `test {"f": "a_v5"}`, "Stuck.")
	assert.Len(t, p.ran, 4)
}

func TestACallWhoseResultVariesIsNotRefused(t *testing.T) {
	req := chat.Request{Log: func(chat.Aside) {}}
	for i, step := range []string{"cd a ok", "ls . A", "cd b ok", "ls . B", "cd a ok", "ls . A", "cd b ok"} {
		words, id := strings.Fields(step), fmt.Sprint(i)
		req.Messages = append(req.Messages, chat.Message{Role: chat.Assistant, Calls: []chat.Call{{ID: id, Name: words[0], Arguments: words[1]}}},
			chat.Message{Role: chat.Result, CallID: id, Content: words[2]})
	}
	l := &loop{loopBreaker: loopBreaker{LoopBreaker: *breaker().LoopBreaker}}
	l.review(req, 0)
	_, banned := l.banned(chat.Call{Name: "ls", Arguments: "."})
	assert.False(t, banned)
}

func TestTheBreakerRaisesNoFalseAlarm(t *testing.T) {
	for name, lines := range map[string][]string{
		"a test after each new edit": {`test {}`, `test {}`, `edit {"n": 1}`, `test {}`, `edit {"n": 2}`, `test {}`},
		"an edit in the same turn":   {`test {}`, `test {}`, `edit {} | test {}`},
		"the user has spoken":        {`test {}`, `test {}`, "Shall I try again?", `test {}`},
		"another order":              {`test {"order": 1}`, `test {"order": 2}`, `test {"order": 3}`},
		"the next version":           {`test {"v": "a==1.0"}`, `test {"v": "a==2.0"}`, `test {"v": "a==3.0"}`},
		"a poll":                     {`read {}`, `read {}`, `read {}`, `read {}`},
	} {
		assert.Len(t, play(t, breaker("read"), len(lines), lines...).requests, len(lines), name)
	}
}

func TestTheNudgeComesAfterTalkInARow(t *testing.T) {
	p := play(t, specs.Harness{IdleNudge: &specs.IdleNudge{After: 2}}, 6, "Hm.", `test {}`, "Hm.", "Hm.", "Hm.")
	var nudged []bool
	for _, req := range p.requests {
		nudged = append(nudged, strings.Contains(req.Messages[len(req.Messages)-1].Content, nudge))
	}
	assert.Equal(t, []bool{false, false, false, false, true, false}, nudged)
	assert.Len(t, p.asides, 1)
}

func TestABadCallGetsTheFixAndIsLetThroughInTheEnd(t *testing.T) {
	check := specs.Harness{CallCheck: &specs.CallCheck{Repair: true, Tries: 2}}
	p := play(t, check, 1, `read {}`, `read {"line": "7"}`)
	assert.Equal(t, []string{`read {"line":7}`}, p.ran)
	assert.Contains(t, p.last().Content, `missing property 'line'). Call read again, with arguments such as {"line": <integer>}`)

	p = play(t, check, 1, `write {}`)
	assert.Equal(t, []string{`write {}`}, p.ran)
	assert.Len(t, p.requests, 3)
}

func TestTheBriefingStandsLast(t *testing.T) {
	p := play(t, specs.Harness{Briefing: &specs.Briefing{Done: "the tests pass", Learned: 6}}, 4, `test {}`, `test {}`, `edit {}`)
	assert.Equal(t, `[Briefing]
Objective: Mend it.
Done when: the tests pass
Learned so far:
- test {} gave "test says no"
New since your last turn:
- edit {} gave "edit says no"`, p.last().Content)
}

func TestMemoryCallsStayBetweenTheHarnessAndTheModel(t *testing.T) {
	remembering := specs.Harness{Memory: &specs.Memory{}}
	p := play(t, remembering, 3, `remember {"text": "The port is 81.", "pinned": true} | test {}`, `recall {"query": "port"}`, `edit {}`, "Done.")
	assert.Equal(t, []string{"test {}", "edit {}"}, p.ran)
	sent := p.requests[3].Messages
	assert.Regexp(t, `(?s)^Work\..*port is 81`, sent[0].Content)
	assert.Contains(t, sent[len(sent)-3].Content, "port is 81", "what was recalled stays in view")

	p = play(t, remembering, 1, `recall {"query": "port"}`)
	assert.Len(t, p.requests, memoryRounds+1)
	assert.Empty(t, p.ran)
	assert.NotContains(t, p.last().Content, "81")
}

func TestEachRequestBeginsWithTheLast(t *testing.T) {
	all := breaker()
	all.IdleNudge, all.CallCheck = &specs.IdleNudge{After: 1}, &specs.CallCheck{Repair: true, Tries: 2}
	all.Briefing, all.Memory = &specs.Briefing{Learned: 6}, &specs.Memory{}
	p := play(t, all, 8, `test {}`, `read {} | recall {"query": "x"} | test {}`, `test {}`, `Read {line: 1}`, "Hm.", "Hm.", `remember {"text": "x"}`, `edit {}`, "Done.")
	for i, req := range p.requests[1:] {
		before := p.requests[i].Messages
		require.Equal(t, before[:len(before)-1], req.Messages[:len(before)-1], "request %d", i+1)
	}
}

type failing struct{ calls int }

func (f *failing) Embed(_ context.Context, texts []string) ([][]float32, error) {
	if f.calls++; f.calls != 3 && f.calls < 7 {
		return nil, errors.New("down")
	}
	return slices.Repeat([][]float32{{3, 4}}, len(texts)), nil
}

func TestEmbeddingsRestAMinuteAfterThreeFailuresRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, e, warnings := &failing{}, newEmbeddings(nil), 0
		e.embedder = server
		similar := e.similarity(t.Context(), compressPart, func(chat.Aside) { warnings++ })
		for i := range 10 {
			similar(fmt.Sprint(i), []string{"a"})
		}
		assert.Equal(t, []int{6, 9}, []int{server.calls, warnings})
		time.Sleep(59 * time.Second)
		assert.Nil(t, similar("b", []string{"a"}))
		time.Sleep(time.Second)
		assert.Equal(t, []float64{1, 0}, similar("b", []string{"a", " "}))
	})
}
