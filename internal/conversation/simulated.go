package conversation

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// A Role is all that shapes one cell's simulated user.
type Role struct {
	Model chat.Model
	// ModelHash tells that model from others.
	ModelHash string
	Brief     string
	// History are the case's earlier turns.
	History []chat.Message
	// Turns is the most that it takes, the opening one included.
	Turns int
	// Seed is the cell's, which is the same for all arms.
	Seed int
	// Patience is how long it may take over one turn.
	Patience time.Duration
	// Redrawn hears of each request that is sent again.
	Redrawn func(chat.Redraw)
}

// A Simulated is a user whom a model plays.
type Simulated struct {
	role   Role
	caller *caller
	// messages are the conversation from the user's side, in which the model's own turns are the assistant's.
	messages []chat.Message
	turns    int
}

// NewSimulated makes no call.
func NewSimulated(role Role) *Simulated {
	u := &Simulated{role: role, caller: newCaller(role)}
	u.messages = []chat.Message{{Role: chat.System, Content: instructions(role.Brief)}}
	for _, m := range role.History {
		switch {
		case m.Role == chat.User:
			u.said(m.Content)
		case m.Role == chat.Assistant && len(m.Calls) == 0:
			_, words := chat.SplitReasoning(m.Content)
			u.heard(words)
		}
	}
	return u
}

func (u *Simulated) heard(reply string) { u.add(chat.User, cmp.Or(strings.TrimSpace(reply), silence)) }

func (u *Simulated) said(words string) {
	u.awaitTurn()
	u.add(chat.Assistant, words)
}

// awaitTurn has the agent speak first, if nobody has.
func (u *Simulated) awaitTurn() {
	if len(u.messages) == 1 {
		u.heard(greeting)
	}
}

// add joins two turns of one side, since some chat templates refuse them apart.
func (u *Simulated) add(role, words string) {
	if last := &u.messages[len(u.messages)-1]; last.Role == role {
		last.Content += "\n\n" + words
		return
	}
	u.messages = append(u.messages, chat.Message{Role: role, Content: words})
}

// Open gives the first turn. A fault here cannot be the arm's doing.
func (u *Simulated) Open(ctx context.Context, given string) (string, error) {
	u.turns = 1
	if given != "" {
		u.said(given)
		return given, nil
	}
	u.awaitTurn()
	if u.messages[len(u.messages)-1].Role == chat.Assistant {
		u.heard(silence) // the case's earlier turns end with the user's
	}
	turn, err := u.caller.ask(ctx, u.request())
	if err != nil {
		return "", chat.BeforeArm(err)
	}
	// The arm has yet to play, so an end that comes this soon is passed over.
	words, _ := cutEnd(turn)
	if words == "" {
		return "", chat.BeforeArm(unusable("ended the conversation before it began", "give it a brief with a goal"))
	}
	u.said(words)
	return words, nil
}

// Answer gives the next turn, or ends the conversation.
func (u *Simulated) Answer(ctx context.Context, reply string) (words string, ending cell.Ending, err error) {
	if u.turns == u.role.Turns {
		return "", cell.OutOfTurns, nil
	}
	u.turns++
	u.heard(reply)
	turn, err := u.caller.ask(ctx, u.request())
	if err != nil {
		return "", "", chat.AfterAnswer(u.caller.blame(ctx, err, u.openingRequest()))
	}
	words, ends := cutEnd(turn)
	if ends {
		return words, cell.Finished, nil
	}
	u.said(words)
	return words, "", nil
}

// cutEnd gives the words before the mark that ends the conversation, or all of them.
func cutEnd(turn string) (words string, ends bool) {
	words, _, ends = strings.Cut(turn, endMark)
	return strings.TrimSpace(words), ends
}

// request has a seed of its own for each turn. None is the arm's, since both may be the same model.
func (u *Simulated) request() chat.Request {
	draw := seal.Sum("user", strconv.Itoa(u.role.Seed), strconv.Itoa(u.turns)).Short()
	return chat.Request{
		Messages: u.messages,
		Start:    1,
		Seed:     int(draw>>4%(1<<31-1)) + 1,
		Rehearse: func(bool) (chat.Message, error) { return chat.Message{Content: rehearsed(u.turns)}, nil },
	}
}

// openingRequest holds nothing that the arm has said.
func (u *Simulated) openingRequest() chat.Request {
	req := u.request()
	req.Messages = []chat.Message{u.messages[0], {Role: chat.User, Content: greeting}}
	return req
}

// rehearsed is what the stand-in model says in a turn. It never repeats the brief, which is not for the arm.
func rehearsed(turn int) string {
	lines := []string{"Hello, I need your help.", "Yes, please go ahead.", endMark}
	return lines[min(turn, len(lines))-1]
}

// Calls is what it has taken so far. retries counts the requests that were sent again.
func (u *Simulated) Calls() (calls cell.UserCalls, retries int) {
	return u.caller.took, u.caller.retries
}
