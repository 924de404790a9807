package distill

import (
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/chat"
)

// An answer is a role's reply. Each role fills in its own list.
type answer struct {
	Name            string    `json:"name"`
	Lessons         []offered `json:"lessons"`
	Checks          []remark  `json:"checks"`
	Counterexamples []remark  `json:"counterexamples"`
}

type offered struct {
	When   string   `json:"when"`
	Do     string   `json:"do"`
	Quotes []quoted `json:"quotes"`
}

// A remark is what the checker or the skeptic says of one lesson.
type remark struct {
	Lesson    json.Number `json:"lesson"` // which a model may put in quotes
	Why       string      `json:"why"`
	Quotes    []quoted    `json:"quotes"`
	Supported *bool       `json:"supported"`
}

type quoted struct {
	Source string `json:"source"`
	Text   string `json:"text"`
}

// readAnswer takes the one JSON object of a reply, which must have the list, or says why it cannot.
// A reply with a second object could mean either.
func readAnswer(reply chat.Reply, list string) (a answer, unread string) {
	if why := proposer.Unreadable(reply); why != "" {
		return a, why
	}
	start, end := strings.Index(reply.Text, "{"), strings.LastIndex(reply.Text, "}")
	if start < 0 || end < start {
		return a, "it is not one JSON object"
	}
	object := []byte(reply.Text[start : end+1])
	var fields map[string]json.RawMessage
	switch {
	case json.Unmarshal(object, &fields) != nil:
		return a, "it is not one JSON object"
	case !strings.HasPrefix(string(fields[list]), "["):
		return a, "it has no list of " + list
	case json.Unmarshal(object, &a) != nil:
		return answer{}, "it is not in the form that was asked for"
	}
	return a, ""
}
