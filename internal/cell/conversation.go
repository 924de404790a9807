package cell

import (
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
)

// UserTurns is the process axis that only a conversation has.
const UserTurns = "user_turns"

// A Conversation is the part that a simulated or a scripted user had in a play.
type Conversation struct {
	// UserTurns has the place, among the play's events, of each turn that the arm was to answer.
	UserTurns []int `json:"user_turns,omitempty"`
	// Replies has the place of each thing that the arm said to the user.
	Replies []int `json:"replies,omitempty"`
	// User is nil for a script.
	User *UserCalls `json:"user,omitempty"`
}

// UserCalls sum up one cell's calls to the model that plays the user. They are no part of what the arm took.
type UserCalls struct {
	// Model tells that model from others. Served is the name that it answered under.
	Model  string `json:"model"`
	Served string `json:"served,omitempty"`
	Calls  int    `json:"calls"`
	chat.Usage
	// Truncated is set when the token limit cut one of its turns short.
	Truncated bool `json:"truncated,omitempty"`
}

// UserOf returns the calls of a play's simulated user, or nil if it had none.
func UserOf(play *Play) *UserCalls {
	if play.Conversation == nil {
		return nil
	}
	return play.Conversation.User
}

// Replies are all that an arm said in a play, in order.
// In a conversation they leave out what was said beside a call, which the user is not told.
func Replies(play *Play) (replies []string) {
	asides := play.Asides
	for place := min(play.History, len(play.Events)); place < len(play.Events); place++ {
		for ; len(asides) > 0 && asides[0].Before <= place; asides = asides[1:] {
			if asides[0].Own && asides[0].Type == Message {
				replies = append(replies, asides[0].Content)
			}
		}
		if isReply(play, place) {
			replies = append(replies, play.Events[place].Content)
		}
	}
	endsWithText := len(replies) > 0 && replies[len(replies)-1] == play.Text
	if play.Text != "" && !endsWithText {
		replies = append(replies, play.Text)
	}
	return replies
}

func isReply(play *Play, place int) bool {
	if play.Conversation != nil {
		return slices.Contains(play.Conversation.Replies, place)
	}
	return play.Events[place].Role == chat.Assistant && play.Events[place].Type == Message
}
