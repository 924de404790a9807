package compress_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/compress"
)

var smallest = compress.Settings{Budget: 1}

func user(text string) chat.Message { return chat.Message{Role: chat.User, Content: text} }

func says(text string) chat.Message { return chat.Message{Role: chat.Assistant, Content: text} }

// reads is a call for each result, and that result.
func reads(results ...string) (messages []chat.Message) {
	for i, result := range results {
		id := fmt.Sprint("c", i)
		messages = append(messages,
			chat.Message{Role: chat.Assistant, Calls: []chat.Call{{ID: id, Name: "read", Arguments: fmt.Sprintf(`{"n":%d}`, i)}}},
			chat.Message{Role: chat.Result, CallID: id, Content: result})
	}
	return messages
}

// then adds five messages, so that all before them may be touched.
func then(messages []chat.Message, question string) []chat.Message {
	return append(slices.Clip(messages), user("Go on."), says("Yes."), user("Go on."), says("Yes."), user(question))
}

func tokens(messages []chat.Message) int { return bytesIn(messages) / 4 }

// notes are paragraphs with no critical value, which pruning takes whole.
func notes(subjects ...string) (messages []chat.Message) {
	for _, subject := range subjects {
		messages = append(messages, says("Everyone agrees that "+subject+" looked rather worn last spring, although it might well serve for some years more."))
	}
	return messages
}

func ExampleFit() {
	messages := then(append(reads(
		`[{"flight_number": "HAT069", "origin": "JFK", "price": 121.50}, {"flight_number": "HAT083", "origin": "JFK", "price": 100}]`,
		`[{"flight_number": "HAT136", "origin": "EWR", "price": 152}]`),
		says("I have looked at all the flights for you.\n\nThe cheapest is **HAT083**. The fare is **not** refundable after 48 hours."),
	), "Book it.")
	for _, m := range compress.Fit(messages, 0, smallest, nil).Messages[:5] {
		if m.Content != "" {
			fmt.Println(m.Content)
		}
	}
	// Output:
	// [rewritten 2x]
	// #n(…) has the keys of #n{…}
	// [#1{flight_number:HAT069,origin:JFK,price:121.50},#1(HAT083,JFK,100)]
	// [rewritten 2x]
	// [#1(HAT136,EWR,152)]
	// [pruned; rewritten 3x]
	// …
	// … fare is not refundable after 48 hours.
}

func TestPruneTakesTheIrrelevantAndTheOld(t *testing.T) {
	messages := then(append([]chat.Message{user("Inspect my roof.")}, notes("our roof", "our fence", "our cellar", "our porch")...), "Go on.")
	r := fit(t, messages, 0, compress.Settings{Budget: tokens(messages) - 5})
	assert.Equal(t, 1, r.Pruned)
	assert.Equal(t, "[pruned]", r.Messages[2].Content)
	assert.Empty(t, r.Left)
}

func TestPresetsPruneDifferently(t *testing.T) {
	messages := slices.Concat(notes("our roof"), reads(notes("our fence")[0].Content))
	messages = then(messages, "Go on.")
	for preset, gone := range map[string]int{"researcher": 0, "orchestrator": 2} {
		r := fit(t, messages, 0, compress.Settings{Budget: tokens(messages) - 5, Preset: preset})
		assert.Equal(t, "[pruned]", r.Messages[gone].Content, preset)
	}
	assert.Equal(t, 16000, compress.Settings{Preset: "researcher"}.Settled().Budget)
	assert.Equal(t, 7, compress.Settings{Budget: 7, Preset: "researcher"}.Settled().Budget)
}

func TestRewriteIsTighterForOlderMessages(t *testing.T) {
	text := strings.Repeat("The **plan**   is **not** a   **secret** to the team. ", 6)
	messages := then(slices.Repeat([]chat.Message{says(text)}, 8), "Go on.")
	r := fit(t, messages, 0, compress.Settings{Budget: tokens(messages) - 100})
	assert.Contains(t, r.Messages[0].Content, "[rewritten 2x]\nplan is not a secret to team.")
	assert.Contains(t, r.Messages[3].Content, "[rewritten 1x]\nThe plan is not a secret to the team.")
	assert.Equal(t, text, r.Messages[7].Content)
	assert.Equal(t, 2, r.Deepest)
	assert.Zero(t, r.Pruned)
}

func TestWhatAResultBecomes(t *testing.T) {
	const chatter = "\n\nNothing else happened that would be worth telling anybody about."
	for was, want := range map[string]string{
		"The port is 8080. Do not use it. It was chosen long ago." + chatter: "port is 8080. Do not use it. …",
		"Staging:\n  - owner unknown\n  - port 80" + chatter:                 "Staging:\n  - owner unknown\n  - port 80\n",
		"Then run make the   docs" + chatter:                                 "Then run make the   docs\n",
		"$ deploy the thing" + chatter:                                       "$ deploy the thing\n",
		`It printed "the end of a file" 2 times.` + chatter:                  `It printed "the end of a file" 2 times.`,
		"    total = a + the_rest" + chatter:                                 "    total = a + the_rest\n",
		`Got {"state": "all is well"}` + chatter:                             `Got {"state": "all is well"}` + "\n",
		strings.Repeat("retrying after error E42\n", 9):                      "retrying after error E42\n[that line 9 times]",
		`{"zip":  "007", "n":  1.10, "s":  "null", "t":  "a, b", "u":  "x"}`: `#1{zip:"007",n:1.10,s:"null",t:"a, b",u:x}`,
	} {
		_, got, _ := strings.Cut(fit(t, then(reads(was), "Go on."), 0, smallest).Messages[1].Content, "]\n")
		assert.Equal(t, want, got)
	}
}

func TestBrokenJSONIsKeptWhole(t *testing.T) {
	messages := then(reads("[\n  {\"note\":\n the rest   of this was never   written by the tool that made it"), "Go on.")
	assert.Equal(t, messages, fit(t, messages, 0, smallest).Messages)
}

func TestARepeatedResultIsReferredTo(t *testing.T) {
	result := `{"state": "waiting for a worker", "since": "2024-05-20T10:00:00", "queue": "nightly-builds"}`
	messages := reads(result, result, result)
	messages[2].Calls[0].Arguments = messages[0].Calls[0].Arguments
	r := fit(t, then(messages, "Go on."), 0, smallest)
	assert.Contains(t, r.Messages[3].Content, "Same result as the last identical call.")
	assert.Contains(t, r.Messages[5].Content, "nightly-builds", "another call")
}

func TestComposeBringsBackWhatIsAskedAbout(t *testing.T) {
	old := notes("our fence", "our cellar", "our porch", "our attic", "our gate", "our shed")
	// The first question makes the rest more relevant than the fence, which so is pruned first.
	old = append([]chat.Message{user("Inspect cellar, porch, attic, gate and shed; fence if there is time.")}, old...)
	s := compress.Settings{Budget: tokens(then(old, "Go on.")) - 50}

	r := fit(t, then(old, "Go on."), 0, s)
	require.Equal(t, "[pruned]", r.Messages[1].Content)
	assert.Zero(t, r.Composed)

	r = fit(t, then(old, "What about the fence?"), 0, s)
	assert.Equal(t, old[1], r.Messages[1])
	assert.Equal(t, 1, r.Composed)
	assert.Zero(t, r.OverBudget)

	calls := 0
	r = compress.Fit(then(old, "And the palings?"), 0, s, func(query string, texts []string) []float64 {
		calls++
		assert.Equal(t, "And the palings?", query)
		cosines := make([]float64, len(texts))
		for i, text := range texts {
			cosines[i] = 0.7 + 0.1*float64(strings.Count(text, "fence"))
		}
		return cosines
	})
	assert.Equal(t, old[1], r.Messages[1])
	assert.Equal(t, 1, calls)

	without := compress.Fit(then(old, "And the fence?"), 0, s, nil)
	for _, useless := range [][]float64{nil, {1}, slices.Repeat([]float64{math.NaN()}, 6), slices.Repeat([]float64{0.3}, 6)} {
		assert.Equal(t, without, compress.Fit(then(old, "And the fence?"), 0, s, func(string, []string) []float64 { return useless }))
	}
}

func TestCirculateLetsTheOldestFallOutOfTheStore(t *testing.T) {
	old := notes("our fence")
	messages := then(append(old, says(strings.Repeat("Nothing of note was seen.\n\n", 5000))), "What about the fence?")
	r := fit(t, messages, 0, compress.Settings{Budget: 500})
	assert.Equal(t, []compress.Passage{{Role: chat.Assistant, Text: old[0].Content}}, r.Left)
	assert.Equal(t, "[pruned]", r.Messages[0].Content)
	assert.Zero(t, r.Composed)
}

func TestCriticalValuesLeaveOnlyAtTheLimit(t *testing.T) {
	var results []string
	for i := range 4 {
		results = append(results, fmt.Sprintf(`{"reservation": "R%d", "passenger": "Somebody with quite a long name", "seats": 2}`, i))
	}
	messages := then(reads(results...), "Go on.")
	r := fit(t, messages, 0, smallest)
	assert.Positive(t, r.OverBudget)
	assert.Empty(t, r.Left)

	r = fit(t, messages, 0, compress.Settings{Budget: 1, Limit: r.Sent - 5})
	assert.Equal(t, "[cut]", r.Messages[1].Content)
	assert.Equal(t, results[0], r.Left[0].Text)
	assert.Contains(t, r.Messages[7].Content, "reservation", "its keys were in a message that is cut")
	assert.Equal(t, r.Values-len(r.Left), r.Exact)
	assert.Zero(t, r.OverLimit)

	assert.Positive(t, fit(t, messages, 0, compress.Settings{Limit: 1}).OverLimit)
}

func TestOldMessagesMostlyKeepTheirForm(t *testing.T) {
	var messages, before []chat.Message
	moved := 0
	for i := range 200 {
		messages = append(messages, user("Go on."), says(fmt.Sprintf("The count%40s is **%d**.", "", i)))
		now := compress.Fit(messages, 0, compress.Settings{Budget: 2500}, nil).Messages
		moved += one(textOf(now[:len(before)]) != textOf(before))
		before = now
	}
	assert.Positive(t, moved)
	assert.Less(t, moved, 5)
}
