package serve

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/seal"
)

func bad(format string, args ...any) *problem {
	return newProblem(http.StatusBadRequest, "invalid_request", fmt.Sprintf(format, args...))
}

// An asker turns a client's request into what a run would ask in the same conversation.
type asker struct {
	arm   *arm.Arm
	kind  arm.Conversational
	notes *notes
}

func (a asker) request(sent dialect.Request, from dialect.Dialect) (req chat.Request, p *problem) {
	if name := a.kind.Harness().Clash(sent.Tools); name != "" {
		return req, bad("the arm's memory has a tool named %s; rename yours", name)
	}
	if a.arm.Skills != nil && slices.Contains(chat.ToolNames(sent.Tools), cell.LoadSkill) {
		return req, bad("the arm loads its skills with a tool named %s; rename yours", cell.LoadSkill)
	}
	sayExpired(a.arm, a.notes) // a server may outlast the date
	var system []string
	var turns []chat.Message
	for _, m := range sent.Messages {
		switch {
		case m.Role == chat.System && len(m.Images) > 0:
			return req, bad("system text cannot hold an image; put that in a user's turn")
		case m.Role == chat.System && strings.TrimSpace(m.Content) == "":
			continue
		case m.Role == chat.System:
			system = append(system, m.Content)
		case from == a.arm.Needs().Model.Dialect():
			// Any other field may be the client's own. If it was the server's, the harness puts it back.
			turns = append(turns, dialect.KnownOnly(from, m))
		default:
			m.Thinking, m.Calls = nil, chat.WithoutExtra(m.Calls) // they mean nothing in another dialect
			turns = append(turns, m)
		}
	}
	if !a.wordQuestion(turns, len(sent.Tools) > 0) {
		return req, bad("the conversation holds no user turn")
	}
	tools, _ := json.Marshal(sent.Tools) // they came from JSON
	preamble := a.preambleWith(system)
	return chat.Request{
		Messages: slices.Concat(preamble, turns),
		Start:    len(preamble),
		Tools:    sent.Tools,
		Seed:     sent.Seed,
		Params:   a.passed(sent.Params, from),
		Thread:   seal.Hash(append([]string{fmt.Sprint(sent.Seed), sent.User, seal.Canonical(tools)}, system...)...),
		Rehearse: func(bool) (chat.Message, error) {
			return chat.Message{Content: "This is the simulated model, which has no answers outside a scene."}, nil
		},
	}, nil
}

// wordQuestion puts the question in the arm's own words, and reports whether there is one.
// As in a run, it is a world's task, or else the last thing asked.
func (a asker) wordQuestion(turns []chat.Message, hasTools bool) bool {
	var question *chat.Message
	for i, m := range turns {
		if m.Role == chat.User && (question == nil || !hasTools) {
			question = &turns[i]
		}
	}
	if question == nil {
		return false
	}
	question.Asked = question.Content
	question.Content = a.kind.Ask(question.Asked).Content
	before := max(0, strings.Index(question.Content, question.Asked))
	for i, image := range question.Images {
		if image.At > 0 { // one that comes first stays first, as in a run
			question.Images[i].At += before
		}
	}
	return true
}

// preambleWith is the arm's preamble, with the client's system text after the arm's own.
func (a asker) preambleWith(system []string) []chat.Message {
	preamble := a.arm.Preamble()
	if len(system) == 0 {
		return preamble
	}
	a.notes.say("a client sent system text, which follows the arm's own and is no part of what was measured")
	if a.arm.System != "" {
		system = append([]string{a.arm.System}, system...)
		preamble = preamble[1:]
	}
	return slices.Insert(preamble, 0, chat.Message{Role: chat.System, Content: strings.Join(system, "\n\n")})
}

// passed picks the client's fields that go upstream. They say what form the client can take a reply in.
// Sampling is the arm's alone.
func (a asker) passed(fields dialect.Fields, from dialect.Dialect) dialect.Fields {
	model := a.arm.Needs().Model
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if len(model.Accept(dialect.Fields{name: fields[name]}, from)) == 0 {
			const why = "the arm's own settings hold, or its model cannot be asked that"
			a.notes.say(fmt.Sprintf("a client sent %.40q, which is ignored: %s", name, why))
		}
	}
	return model.Accept(fields, from)
}
