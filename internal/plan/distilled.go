package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/rank"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A mined conversation is no case yet, so it is known by its id and by what the person said in it.
// A case has those prints only to be looked for. No run writes them to a ledger.

// telling is how many words a message needs to tell its conversation from others.
const telling = 8

// ConversationPrint is the fingerprint of the cases that mine drafts from a conversation.
func ConversationPrint(id string) uint64 {
	return seal.Sum("conversation", strings.Join(rank.Words(id), " ")).Short()
}

// MessagePrint is the fingerprint of the cases that have a person's message.
// It goes by the first words, since mine cuts and respells a text for each of its files.
func MessagePrint(message string) uint64 {
	const enough = 300 // bytes
	return seal.Sum("message", text.Prefix(strings.Join(firstWords(message), " "), enough)).Short()
}

// SequelPrint is that of the cases in which the person said one thing after another, as in a conversation's forks.
func SequelPrint(first, second string) uint64 {
	return seal.Sum("sequel", fmt.Sprint(MessagePrint(first), MessagePrint(second))).Short()
}

func firstWords(message string) []string {
	const quoted = 600 // bytes, as on one of mine's cards
	return rank.Words(text.Prefix(strings.TrimSpace(message), quoted))
}

// minedPrints are those by which a case would be known if mine had drafted it.
func minedPrints(c *scene.Case) (prints []uint64) {
	if id, has := c.Row.Text("conversation"); has {
		prints = append(prints, ConversationPrint(id))
	}
	question, _ := c.Row.Text("question")
	var messages []string
	for _, turn := range c.History {
		if turn.Role == chat.User {
			messages = append(messages, turn.Content)
		}
	}
	messages = append(messages, cmp.Or(question, c.Input))
	for n, message := range messages {
		if n > 0 {
			prints = append(prints, SequelPrint(messages[n-1], message))
		}
		// A few words, such as "go on", are the same case only where they are all of it.
		words := len(firstWords(message))
		if words >= telling || words > 0 && len(c.History) == 0 {
			prints = append(prints, MessagePrint(message))
		}
	}
	return prints
}

// ShownPrints are what distill records of a task that it shows.
// A later gate may take any column as its unit, so each value has one.
func ShownPrints(t Task) []uint64 {
	return slices.Concat(questionPrints(t), groupPrints("", t.Case.Row.All()))
}

// SoughtPrints are those of which any one says that distill has shown a task, or another of its unit.
func SoughtPrints(t Task, unit specs.Unit) []uint64 {
	prints := slices.Concat(questionPrints(t), t.Case.TextPrints, minedPrints(t.Case))
	if unit.Column != "" {
		prints = append(prints, groupPrint(unit.Column, t.Case.Row.Get(unit.Column)))
	}
	return prints
}

// questionPrints know a question that has no cases on every seed, since a skill could give its one answer.
func questionPrints(t Task) []uint64 {
	if t.Scene.HasCases() || t.Scene.Setting.Seeded() {
		return t.Prints()
	}
	return []uint64{t.Case.InputHash.Short()}
}

func groupPrints(prefix string, values map[string]any) (prints []uint64) {
	for column, value := range values {
		if table.Trimmed(value) != "" {
			prints = append(prints, groupPrint(prefix+column, value))
		}
		if inner, nested := value.(map[string]any); nested {
			prints = append(prints, groupPrints(prefix+column+".", inner)...)
		}
	}
	return prints
}

func groupPrint(column string, value any) uint64 {
	return seal.Sum("group", column, table.Trimmed(value)).Short()
}

// Distilled parts a grid into the tasks that some distillations were shown, and the rest.
// by are the distillations that were shown any.
func Distilled(g Grid, unit specs.Unit, distillations []*ledger.Start) (shown, rest Grid, by []*ledger.Start) {
	if len(distillations) == 0 {
		return nil, g, nil
	}
	var all ledger.Inputs
	for _, s := range distillations {
		all = all.Union(s.Inputs)
	}
	var found []uint64
	for _, t := range g {
		prints := SoughtPrints(t, unit)
		if all.HasAny(prints) {
			shown = append(shown, t)
			found = append(found, prints...)
		} else {
			rest = append(rest, t)
		}
	}
	return shown, rest, slices.DeleteFunc(slices.Clone(distillations), func(s *ledger.Start) bool {
		return !s.Inputs.HasAny(found)
	})
}

// CountCases counts a grid's. In a scene without cases, each seed is one.
func CountCases(g Grid) int { return g.Count(g.Inputs()) }
