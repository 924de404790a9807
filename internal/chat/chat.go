// Package chat is what passes between masterwork and a model.
package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
)

// A Model is a provider, or something wrapped around one.
type Model interface {
	Reply(context.Context, Request) (Reply, error)
}

// Roles of a message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	Result    = "tool" // the answer to one call
)

// A Message is one turn of a conversation.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	// Images are those of a user's turn or of a result, in order.
	Images []Image `json:"-"`

	// An assistant's turn, as its [Reply] gave them.
	Calls    []Call          `json:"-"`
	Thinking json.RawMessage `json:"-"`
	// A result: the call that it answers, and whether that was malformed.
	CallID string `json:"-"`
	Bad    bool   `json:"-"`
	// By names the harness part that wrote it, if one did.
	By string `json:"-"`
	// Verbatim is set on a result that compress must leave as it is.
	Verbatim bool `json:"-"`
	// Asked is a user's turn before the arm's wording was put round it, if that may later be taken off.
	Asked string `json:"-"`
	// Origin is its place, from 1, in the request of an agent that wrote it. It is 0 for any other.
	Origin int `json:"-"`
}

// A Tool is something that a model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"` // a JSON Schema
	// Strict is whether a client asked for calls to be held to the schema. It is nil if the client did not say.
	Strict *bool `json:"-"`
}

// A Call is a model's use of a tool.
type Call struct {
	ID        string // never empty, and no other call of its conversation has it
	Name      string
	Arguments string // as the model wrote them, so perhaps not JSON
	// Extra are its other fields as a JSON object, such as a signature. They go back to the server unchanged.
	Extra string
	// Freeform is set for a call to a tool that takes plain text, and not JSON.
	Freeform bool
}

// WithoutExtra copies calls for another dialect, in which their other fields would mean nothing.
func WithoutExtra(calls []Call) []Call {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].Extra = ""
	}
	return calls
}

// A Request asks for the next turn.
type Request struct {
	Messages []Message
	// Start is how many of the messages are the arm's system text and examples.
	Start int
	Tools []Tool
	// Mute keeps the tools in the prompt, and forbids calling them.
	Mute bool
	Seed int
	// Params are a client's own request fields. The model's params win over them.
	Params map[string]json.RawMessage
	// Thread tells apart the conversations of callers who say the same.
	Thread string
	// Side is set on an agent's request that is no part of its work on the case, such as for a title or a subagent.
	Side bool
	// Log hears what a harness does. It must be set when there is one.
	Log func(Aside)
	// Redrawn hears of each attempt that is about to be repeated. It may be nil.
	Redrawn func(Redraw)
	// Hear, unless it is nil, is told the start of the reply as that is written. It may be told nothing.
	// All the text that it is told begins the reply's text.
	// It reports whether it passed that on, after which the request cannot be tried again.
	Hear func(Delta) bool
	// Rehearse gives the simulated model its lines. No real model sees it.
	Rehearse func(well bool) (Message, error)
}

// A Delta is a little more of a reply that is being written. It has at most one of Text, Reasoning and Block.
type Delta struct {
	Text, Reasoning string
	// Block is a finished part of the reply's Thinking. Its words may have come as Reasoning before.
	Block json.RawMessage
	// Extra are the other fields of the block or item that the words belong to, as a JSON object.
	Extra  string
	Served string // the model that is answering, if its server has said
}

// NoSeed leaves the draw to the server.
const NoSeed = -1

// An Aside is something that a harness part did, out of its caller's sight.
type Aside struct {
	Part string
	// Turn is a reply that went no further than the part. Calls are those that it
	// took out of a reply whose rest went on.
	Turn  *Reply
	Calls []Call
	// Text says what the part did, or is its answer to a call of Tool.
	Tool, Text  string
	Bad, Repeat bool // that call was
	// Load is set when Text is a skill's. Verbatim is as on the [Message] that holds Text.
	Load     *Load
	Verbatim bool
	// Checked is set each time that done_check has run on an ending.
	Checked *Checked
	// Warning says how the part fell short of what its settings ask.
	Warning    string
	Unembedded bool
	Kept       *Kept
}

// A Load is a skill's body, or another of its files, that a model asked for and got.
type Load struct {
	Skill, File string // File is empty for the body
	// BesideCalls is set when the same turn made other calls, which the model chose without having read it.
	BesideCalls bool
}

// Checked is what done_check found.
type Checked struct {
	Red    bool
	Output string
}

// Kept is how much of a conversation was sent to the model.
type Kept struct {
	Whole  int `json:"whole"` // estimated tokens
	Sent   int `json:"sent"`
	Values int `json:"values"` // critical ones
	Exact  int `json:"exact"`
}

// A Finish says why a reply ended.
type Finish int

// The ways a reply ends.
const (
	Stopped    Finish = iota
	CutOff            // by the token limit
	Refused           // by the model or its filter
	Overflowed        // the request did not fit the context
)

// A Reply is a model's turn.
type Reply struct {
	Text      string
	Reasoning string
	// Refusal is what the model said in a field for refusals. Text repeats it, unless there was other text.
	Refusal string
	Calls   []Call
	// Thinking is what the provider must be sent back with this turn, in its own shape.
	Thinking json.RawMessage
	Finish   Finish
	Served   string // the model that answered, as the server names it
	Usage    Usage
	Input    float64 // how many of its tokens were the request's
	Cached   float64 // how many of those the server had cached
	// Written is how many of the request's tokens the server wrote to its cache.
	// WrittenForHour is how many of those it keeps for an hour, at a higher price.
	Written, WrittenForHour float64
	// Reasoned is how many of the reply's own tokens were reasoning.
	Reasoned float64
	Seconds  float64 // of the attempt that answered
	// FirstToken is how many of those seconds passed before the first token. It is nil unless the reply was streamed.
	FirstToken *float64
	Retries    int
	// Adjusted are notes on how its request had to be spelt for its server.
	Adjusted []string
	Leaked   bool // the text held a key, which has been struck
}

// Turn is the reply as the next request holds it.
func (r Reply) Turn() Message {
	return Message{Role: Assistant, Content: r.Text, Calls: r.Calls, Thinking: r.Thinking}
}

// Usage is what a reply took. Nil is unknown, never zero.
type Usage struct {
	Tokens *float64 `json:"tokens,omitempty"`
	Cost   *float64 `json:"cost,omitempty"`
}

// Plus adds what is known of two usages.
func (u Usage) Plus(more Usage) Usage {
	return Usage{plus(u.Tokens, more.Tokens), plus(u.Cost, more.Cost)}
}

func plus(sum, x *float64) *float64 {
	if sum == nil || x == nil {
		return cmp.Or(sum, x)
	}
	return new(*sum + *x)
}

// An Embedder turns texts into vectors.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// ToolNames are the names of some tools, in order.
func ToolNames(tools []Tool) (names []string) {
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return names
}
