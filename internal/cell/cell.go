// Package cell holds the plain types of the smallest thing recorded: one arm,
// one scene, one case, one seed.
package cell

import (
	"context"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
)

// A Player plays one arm. An error is a [chat.Loss] or the context's own;
// whatever the arm itself did wrong is in the Play.
type Player interface {
	Play(context.Context, Job) (Play, error)
}

// A Key names a cell.
type Key struct {
	Arm    string `json:"arm"`
	Scene  string `json:"scene"`
	CaseID string `json:"case_id"`
	Seed   int    `json:"seed"`
}

func (k Key) String() string {
	if k.CaseID == "" {
		return fmt.Sprintf("%s/%s seed %d", k.Arm, k.Scene, k.Seed)
	}
	return fmt.Sprintf("%s/%s/%s seed %d", k.Arm, k.Scene, k.CaseID, k.Seed)
}

// A Job is a cell to be played.
type Job struct {
	Key
	SamplingSeed int
	History      []chat.Message
	Input        string
	Images       Images                                // they go with Input, or with a world's first task
	Rehearse     func(well bool) (chat.Message, error) // for the simulated model alone
	// RehearseLoads gives the loads of skills with which that model begins. It may be nil.
	RehearseLoads func(well bool) []SkillLoad
	// Enter is set when the arm plays in turns: in a world or a conversation, or with MCP servers.
	// The visit's task then takes the place of Input.
	Enter func(context.Context) (Visit, error)
	// InConversation is set when a user answers the arm's replies.
	InConversation bool
	Dir            string // the cell's own workdir, if the scene has one
	// Editable and Guarded are paths in Dir. The scene's checks see changes only to the first, unless that is nil,
	// and none to the second.
	Editable, Guarded []string
	// CountKept asks a model arm for the play's Kept.
	CountKept bool
	// KeepRedraw stores a doubtful redraw at once, so that a kill cannot lose it. The play lists only
	// those that were not stored. It may be nil.
	KeepRedraw func(chat.Redraw) error
	// Allow is asked before each call by an arm that may go on calling for ever. An error ends the cell.
	// Left is what the budget had room for as the cell began. Without a budget they are nil and unknown.
	Allow func(Spending) error
	Left  chat.Usage
}

// A Status says whether a cell can be scored.
type Status string

// The statuses.
const (
	Done   Status = "done"   // the arm answered, however badly
	Lost   Status = "lost"   // the surroundings failed: played again
	Failed Status = "failed" // perhaps the arm's fault: redrawn only by on_failure
)

// A Play is what an arm did in a cell.
type Play struct {
	Key
	Status   Status             `json:"status"`
	Reason   string             `json:"reason,omitempty"`
	Text     string             `json:"text,omitempty"`
	Events   []Event            `json:"events,omitempty"`
	History  int                `json:"history,omitempty"` // how many of the events are the case's earlier turns
	Reported map[string]float64 `json:"reported,omitempty"`
	// Images are those that came with the question, each as its path in the run's folder.
	Images []string `json:"images,omitempty"`
	// Asides are kept apart from Events, which are all that a world or a judge sees.
	Asides     []Aside    `json:"asides,omitempty"`
	Kept       *chat.Kept `json:"kept,omitempty"`       // over all its requests
	Warning    string     `json:"warning,omitempty"`    // its harness's first
	Unembedded bool       `json:"unembedded,omitempty"` // a part went without its embeddings
	chat.Usage
	// InputTokens are those of its tokens that were sent to the model, and CachedTokens those of them
	// that the server had cached. With them the play can be priced anew.
	InputTokens  float64 `json:"input_tokens,omitempty"`
	CachedTokens float64 `json:"cached_tokens,omitempty"`
	// CacheWriteTokens are the input tokens that the server wrote to its cache.
	// HourWriteTokens are those of them that it keeps for an hour.
	CacheWriteTokens float64 `json:"cache_write_tokens,omitempty"`
	HourWriteTokens  float64 `json:"hour_write_tokens,omitempty"`
	// Conversation is nil unless a user answered the arm's replies.
	Conversation *Conversation `json:"conversation,omitempty"`
	// MCPTools names the tools of MCP servers that the arm was offered. A replay takes their results as recorded.
	MCPTools []string `json:"mcp_tools,omitempty"`
	// SkillLoads are in the order that they happened.
	SkillLoads []SkillLoad `json:"skill_loads,omitempty"`
	// SkillsUnseen is set when the arm has skills, and may have loaded some that are not among them.
	SkillsUnseen bool `json:"skills_unseen,omitempty"`
	// FalseDone counts the endings at which its done_check was red. It is nil if there was none, or that could not run.
	FalseDone *int `json:"false_done,omitempty"`
	// Through is what the proxy saw of a command's calls. It is nil for an arm that has no proxy.
	Through *Through `json:"through,omitempty"`
	// FirstToken is how many seconds its first call waited for a token, if that call was streamed.
	FirstToken *float64 `json:"first_token_seconds,omitempty"`

	Seconds    float64 `json:"seconds"`
	Served     string  `json:"served,omitempty"`
	Retries    int     `json:"retries,omitempty"`
	Truncated  bool    `json:"truncated,omitempty"`
	Overflowed bool    `json:"overflowed,omitempty"`
	Recorded   bool    `json:"recorded,omitempty"` // played elsewhere
	// Receipt is set on a play that later runs may reuse, and on one that is reused.
	Receipt *Receipt `json:"receipt,omitempty"`
	// Adjusted are notes on how its requests had to be spelt for the server.
	Adjusted []string `json:"adjusted,omitempty"`
	// Redraws are those on the way to this play that no other line of the journal has.
	// A lost play's last one is its own loss.
	Redraws []chat.Redraw `json:"redraws,omitempty"`
	// Leaked is set when the reply held a key. What is left after striking it
	// could pass a check that the reply would have failed, so it is not scored.
	Leaked bool   `json:"leaked,omitempty"`
	Ending Ending `json:"ending,omitempty"`
	// Opaque is set when a command did not say how it worked, so its turns cannot be counted.
	Opaque bool `json:"opaque,omitempty"`
	// NoSteps is set beside it when the command said that there were none, with an empty list.
	NoSteps bool `json:"no_steps,omitempty"`
	// HidesOwnCalls is set when the events may lack calls to tools that masterwork did not serve.
	HidesOwnCalls bool `json:"hides_own_calls,omitempty"`
	// Stopped is set when masterwork ended a program that went on calling after its episode was over.
	Stopped bool `json:"stopped,omitempty"`
	// Changes names the stored file of what the arm changed in its workdir, and
	// Dir is that workdir for as long as it stands.
	Changes string `json:"changes,omitempty"`
	Dir     string `json:"-"`
	Work    []byte `json:"-"` // the changes themselves, where no run's folder keeps them
	// PutBack restores the checks' own files in Dir.
	PutBack func() error `json:"-"`
	// Scores are those of the worker that played it, where its workdir stood.
	Scores []Score `json:"-"`
	// Broken is set on a failed cell when its world broke, which is not the arm's to pay for.
	Broken bool `json:"broken,omitempty"`
}

// Calls counts a play's calls. Only a visit, a harness or a command's proxy takes more than one.
func Calls(play *Play) int {
	if play.Through != nil {
		return play.Through.calls()
	}
	if play.Ending == "" && play.Asides == nil {
		return 1
	}
	// Only the last event of a reply has a time.
	calls := 0
	for i := range play.Events {
		if play.Events[i].Seconds != nil {
			calls++
		}
	}
	for i := range play.Asides {
		if play.Asides[i].Seconds != nil {
			calls++
		}
	}
	return max(calls, 1)
}

// Types of event.
const (
	Message     = "message"
	Reasoning   = "reasoning"
	ToolCall    = "tool_call"
	ToolResult  = "tool_result"
	Episode     = "episode"      // a new task, in a fresh context
	DroppedCall = "dropped_call" // made after the budget, the episode or the cell had ended
)

// IsCall reports whether an event is a call of the arm's, be it run or dropped.
func IsCall(e Event) bool { return e.Type == ToolCall || e.Type == DroppedCall }

// An Event is a message, a tool call or a result.
type Event struct {
	Role    string   `json:"role"`
	Type    string   `json:"type"`
	Tool    string   `json:"tool,omitempty"`
	Content string   `json:"content"`
	Bad     bool     `json:"bad,omitempty"` // a call to an unknown tool, or with invalid arguments
	Tokens  *float64 `json:"tokens,omitempty"`
	Seconds *float64 `json:"seconds,omitempty"`
}

// Turn is the events of one reply. The last of them holds its tokens and time.
func Turn(reply chat.Reply) (events []Event) {
	if reply.Reasoning != "" {
		events = append(events, Event{Role: chat.Assistant, Type: Reasoning, Content: reply.Reasoning})
	}
	if reply.Text != "" || len(reply.Calls) == 0 {
		events = append(events, Event{Role: chat.Assistant, Type: Message, Content: reply.Text})
	}
	for _, c := range reply.Calls {
		events = append(events, Event{Role: chat.Assistant, Type: ToolCall, Tool: c.Name, Content: c.Arguments})
	}
	last := &events[len(events)-1]
	last.Tokens, last.Seconds = reply.Usage.Tokens, new(reply.Seconds)
	return events
}

// The axes that every cell gets.
const (
	Tokens  = "tokens"
	Cost    = "cost"
	Seconds = "seconds"
)

// The process axes, which are counted from a cell's events.
const (
	Turns     = "turns"
	ToolCalls = "tool_calls"
	BadCalls  = "bad_calls"
	Repeats   = "repeats"
	IdleTurns = "idle_turns"
)

// ProcessAxes lists them, but for [UserTurns] and [FalseDone].
var ProcessAxes = []string{Turns, ToolCalls, BadCalls, Repeats, IdleTurns}

// Process reports whether an axis has the name of a process axis.
func Process(axis string) bool {
	return slices.Contains(ProcessAxes, axis) || axis == UserTurns || axis == FalseDone
}

// BuiltIn reports whether an axis is one that every cell gets.
func BuiltIn(axis string) bool { return axis == Tokens || axis == Cost || axis == Seconds }

// Kinds of axis.
const (
	Counted = "counted" // computed from what a cell did
	Judged  = "judged"  // a label from a model or a person
)

// A Score is one axis of one cell. An absent value is nil. Why explains that,
// or holds what a checker or the judge said.
type Score struct {
	Axis  string   `json:"axis"`
	Value *float64 `json:"value"`
	Why   string   `json:"why,omitempty"`
	Label string   `json:"label,omitempty"`
	// Unread is set when the reply gave a text check nothing that it could read.
	Unread bool `json:"unread,omitempty"`
	// Traceback is set when a checker failed the cell by dying.
	Traceback bool `json:"traceback,omitempty"`
	// TimedOut is set when the value is absent because the check did not end in time.
	TimedOut bool `json:"timed_out,omitempty"`
}

// Same reports whether two scores are of one axis, and have the same value or none.
func (s Score) Same(other Score) bool {
	if s.Value == nil || other.Value == nil {
		return s.Axis == other.Axis && s.Value == other.Value
	}
	return s.Axis == other.Axis && *s.Value == *other.Value
}

// ByAxis returns the value of each score. An absent one is nil.
func ByAxis(scores []Score) map[string]*float64 {
	values := make(map[string]*float64, len(scores))
	for _, s := range scores {
		values[s.Axis] = s.Value
	}
	return values
}
