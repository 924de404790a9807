package proxy

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/seal"
)

// A transcript turns one cell's calls into events.
//
// Each request repeats its conversation, so only what follows its last assistant's turn is new. That turn also
// shows which conversation the request goes on with, whatever the agent has done to the messages before it.
// An assistant's event comes only from a reply, so that turns which an agent wrote itself are never counted.
type transcript struct {
	input string // the case's
	keys  provider.Keys

	mu      sync.Mutex
	threads []*thread
	// byTurn and byCall find a thread whose latest turn has not been followed yet.
	byTurn map[seal.Digest][]*thread
	byCall map[string][]*thread
	// awaiting are the threads whose request got no reply, by that request.
	awaiting map[seal.Digest][]*thread
}

// A thread is one conversation: the agent's own, a subagent's, or one more draw of a turn.
type thread struct {
	events []cell.Event
	asides []placedAside
	loads  []cell.SkillLoad // placed among its own events
	// turn is the digest of its latest turn, and calls are that turn's.
	turn  seal.Digest
	calls []chat.Call
}

type placedAside struct {
	chat.Aside
	before int // how many of the thread's events came earlier
}

func newTranscript(input string, keys provider.Keys) *transcript {
	return &transcript{
		input: input, keys: keys,
		byTurn: map[seal.Digest][]*thread{}, byCall: map[string][]*thread{}, awaiting: map[seal.Digest][]*thread{},
	}
}

// arrive records what is new in a request, and gives its thread. backwards are its messages, from the last.
func (t *transcript) arrive(request seal.Digest, backwards iter.Seq[chat.Message]) *thread {
	t.mu.Lock()
	defer t.mu.Unlock()
	if th := first(t.awaiting, request); th != nil {
		forget(t.awaiting, request, th)
		return th
	}
	th, news := t.findThread(backwards)
	if th == nil {
		th = &thread{}
		t.threads = append(t.threads, th)
		th.events = []cell.Event{{Role: chat.User, Type: cell.Episode, Content: t.said(news)}}
		return th
	}
	forget(t.byTurn, th.turn, th)
	for _, call := range th.calls {
		forget(t.byCall, call.ID, th)
	}
	th.events = append(th.events, t.results(th.calls, news)...)
	// Even an empty message keeps two turns apart.
	if said := t.said(news); said != "" || th.events[len(th.events)-1].Role == chat.Assistant {
		th.events = append(th.events, cell.Event{Role: chat.User, Type: cell.Message, Content: said})
	}
	return th
}

// findThread gives nil for a request that starts a conversation. news are the messages after the thread's turn.
func (t *transcript) findThread(backwards iter.Seq[chat.Message]) (th *thread, news []chat.Message) {
	for m := range backwards {
		if m.Role != chat.Assistant {
			news = append(news, m)
			continue
		}
		if th == nil {
			th = t.threadOf(m)
		}
		startsReply := th == nil && news == nil // the agent has written the reply's first words
		// Some agents send a turn's calls back one by one, each with its result.
		hasEarlierPart := th != nil && len(m.Calls) > 0 && slices.IndexFunc(th.calls, hasID(m.Calls[0].ID)) > 0
		if !startsReply && !hasEarlierPart {
			break
		}
	}
	slices.Reverse(news)
	// A server that keeps the conversation is sent the results alone.
	if th == nil && len(news) > 0 && news[0].Role == chat.Result {
		th = first(t.byCall, news[0].CallID)
	}
	return th, news
}

func hasID(id string) func(chat.Call) bool { return func(c chat.Call) bool { return c.ID == id } }

// threadOf prefers a turn that is the same in all. An agent may have changed its text, or given its calls new ids.
func (t *transcript) threadOf(turn chat.Message) *thread {
	calls := callsOf(turn)
	alike := t.byTurn[digestOf(turn.Content, calls)]
	for _, th := range alike {
		if len(calls) > 0 && th.calls[0].ID == calls[0].ID {
			return th
		}
	}
	if len(alike) > 0 {
		return alike[0]
	}
	if len(calls) > 0 {
		return first(t.byCall, calls[0].ID)
	}
	return nil
}

func callsOf(turn chat.Message) []chat.Call {
	return append(dialect.BuiltInCalls(turn), turn.Calls...)
}

// digestOf overlooks the spelling that an agent may change, and the calls' ids.
func digestOf(said string, calls []chat.Call) seal.Digest {
	_, said = chat.SplitReasoning(said)
	parts := []string{strings.TrimSpace(said)}
	for _, c := range calls {
		parts = append(parts, c.Name, seal.Canonical([]byte(c.Arguments)))
	}
	return seal.Sum(parts...)
}

// results are in the order of their calls. One under an id that the agent made up answers the first call without.
func (t *transcript) results(calls []chat.Call, news []chat.Message) (events []cell.Event) {
	var madeUp []chat.Message
	byID := map[string][]chat.Message{}
	for _, m := range news {
		switch {
		case m.Role != chat.Result:
		case slices.ContainsFunc(calls, hasID(m.CallID)):
			byID[m.CallID] = append(byID[m.CallID], m)
		default:
			madeUp = append(madeUp, m)
		}
	}
	for _, call := range calls {
		var result chat.Message
		switch own := byID[call.ID]; {
		case len(own) > 0:
			result, byID[call.ID] = own[0], own[1:]
		case len(madeUp) > 0:
			result, madeUp = madeUp[0], madeUp[1:]
		default:
			continue
		}
		content := trace.WithoutTimings(t.keys.FromReply(result.Content))
		events = append(events, cell.Event{Role: chat.Result, Type: cell.ToolResult, Tool: call.Name, Content: content})
	}
	return events
}

// mostSaid is how many bytes are kept of what the user says in one request.
// Some agents put all that came before into each new message, and their events would grow with its square.
const mostSaid = 8 << 10

// said joins the user's messages. Of a long text it keeps the start and the end.
func (t *transcript) said(news []chat.Message) string {
	var texts []string
	for _, m := range news {
		if m.Role == chat.User {
			texts = append(texts, m.Content)
		}
	}
	said := t.keys.FromReply(strings.Join(texts, "\n\n"))
	if len(said) <= mostSaid || said == t.input {
		return said
	}
	head, tail := mostSaid/2, len(said)-mostSaid/2
	for !utf8.RuneStart(said[head]) && head > 0 {
		head--
	}
	return said[:head] + "\n[...]\n" + strings.ToValidUTF8(said[tail:], "")
}

// answer records the turn that a thread's request got.
func (t *transcript) answer(th *thread, reply chat.Reply) {
	reply.Calls = callsOf(reply.Turn())
	t.mu.Lock()
	defer t.mu.Unlock()
	th.events = append(th.events, cell.Turn(reply)...)
	th.turn, th.calls = digestOf(reply.Text, reply.Calls), reply.Calls
	t.byTurn[th.turn] = append(t.byTurn[th.turn], th)
	for _, call := range th.calls {
		t.byCall[call.ID] = append(t.byCall[call.ID], th)
	}
}

// unanswered has a thread go on if its request is sent again.
func (t *transcript) unanswered(request seal.Digest, th *thread) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.awaiting[request] = append(t.awaiting[request], th)
}

func (t *transcript) aside(th *thread, aside chat.Aside) {
	t.mu.Lock()
	defer t.mu.Unlock()
	th.asides = append(th.asides, placedAside{aside, len(th.events)})
}

// lastCalls are those of a thread's latest turn.
func (t *transcript) lastCalls(th *thread) []chat.Call {
	t.mu.Lock()
	defer t.mu.Unlock()
	return th.calls
}

// loaded places loads after all that a thread has, since the model made its earlier calls without them.
func (t *transcript) loaded(th *thread, loads []cell.SkillLoad) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, load := range loads {
		load.Before = len(th.events)
		th.loads = append(th.loads, load)
	}
}

// enter adds the threads to a play, one after another. It is for a session that has closed.
// Each opens with an episode, so that no call counts as a repeat of another conversation's.
func (t *transcript) enter(play *cell.Play) {
	for n, th := range t.threads {
		start := len(play.Events)
		if n == 0 {
			// The play has the case's input already. The agent's wording follows, if that is another.
			th.events[0].Type = cell.Message
			if th.events[0].Content == t.input {
				play.Events = play.Events[:start-1]
				start--
			}
		}
		play.Events = append(play.Events, th.events...)
		for _, aside := range th.asides {
			play.Note(start+aside.before, aside.Aside)
		}
		for _, load := range th.loads {
			load.Before += start
			play.SkillLoads = append(play.SkillLoads, load)
		}
	}
}

// hidesRepeats finds a call whose result was never seen, and that another conversation made too.
// That is so when an agent folds each result into a fresh prompt. It is for a session that has closed.
func (t *transcript) hidesRepeats() bool {
	makers := map[string]int{} // how many threads made each call
	for _, th := range t.threads {
		made := map[string]bool{}
		for _, e := range th.events {
			if e.Type == cell.ToolCall {
				made[trace.Gist(e.Tool, e.Content)] = true
			}
		}
		for gist := range made {
			makers[gist]++
		}
	}
	madeTwice := func(c chat.Call) bool { return makers[trace.Gist(c.Name, c.Arguments)] > 1 }
	for _, unfollowed := range t.byCall {
		for _, th := range unfollowed {
			if slices.ContainsFunc(th.calls, madeTwice) {
				return true
			}
		}
	}
	return false
}

func first[K comparable](index map[K][]*thread, key K) *thread {
	if len(index[key]) == 0 {
		return nil
	}
	return index[key][0]
}

func forget[K comparable](index map[K][]*thread, key K, th *thread) {
	index[key] = slices.DeleteFunc(index[key], func(other *thread) bool { return other == th })
	if len(index[key]) == 0 {
		delete(index, key)
	}
}
