package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// skillsPart names the part in events. A spec turns it on with the arm's skills, and not in its harness.
const skillsPart = "skills"

// skillRounds is how many turns in a row may go to loading alone, before the tool is withdrawn for one.
const skillRounds = 8

// OfferSkills has the harness show these skills to its model, and load them when it asks.
// It must come before any wrapping.
func (h *Harness) OfferSkills(skills []*skill.Skill) {
	if len(skills) == 0 {
		return
	}
	h.skills = skills
	// The arm's hash has the skills themselves. This adds the version of the words around them.
	h.Hash = seal.Hash(version, skillsPart, h.Hash)
}

// SkillTool is the tool that loads these skills.
func SkillTool(skills []*skill.Skill) chat.Tool {
	names, _ := json.Marshal(skill.Names(skills)) // texts encode
	const parameters = `{"type":"object","properties":{` +
		`"name":{"type":"string","enum":%s,"description":"The skill's name."},` +
		`"file":{"type":"string","description":"One of the skill's files. Leave it out to get the instructions."}` +
		`},"required":["name"]}`
	return chat.Tool{
		Name:        cell.LoadSkill,
		Description: "Load the instructions of a skill, or one of the files that they mention.",
		Parameters:  fmt.Appendf(nil, parameters, names),
	}
}

// SkillList is what a model is told of these skills, after its system text.
func SkillList(skills []*skill.Skill) string {
	lines := []string{"You have these skills. When a task fits a skill's description, call " + cell.LoadSkill +
		" with its name before you begin, and follow the instructions that it gives."}
	for _, s := range skills {
		lines = append(lines, "- "+s.Name+": "+text.Squeeze(s.Description))
	}
	return strings.Join(lines, "\n")
}

type skillLoader struct {
	inner  chat.Model
	skills []*skill.Skill
	backstage
}

func (l skillLoader) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	return l.converse(ctx, req, &loading{skillLoader: l})
}

// A loading is what is known of the model's latest turn.
type loading struct {
	skillLoader
	hasOtherCalls bool
	results       []string // of its loads so far
}

func callsLoadSkill(call chat.Call) bool { return call.Name == cell.LoadSkill }

func (l *loading) ask(ctx context.Context, req chat.Request, round int) (chat.Reply, error) {
	req = afterSystem(req, SkillList(l.skills))
	if round >= skillRounds {
		return l.askWithoutTool(ctx, req)
	}
	req.Tools = append(slices.Clip(req.Tools), SkillTool(l.skills))
	reply, err := l.inner.Reply(ctx, req)
	l.hasOtherCalls = slices.ContainsFunc(reply.Calls, func(c chat.Call) bool { return !callsLoadSkill(c) })
	l.results = nil
	return reply, err
}

func (l *loading) askWithoutTool(ctx context.Context, req chat.Request) (chat.Reply, error) {
	const note = "its tool is withdrawn for this turn, after too many turns on it alone"
	req.Log(chat.Aside{Part: skillsPart, Text: note})
	if len(req.Tools) == 0 {
		// Some servers refuse a conversation that holds calls, if the request has no tools at all.
		req.Tools = []chat.Tool{SkillTool(l.skills)}
		req.Mute = true
	}
	reply, err := l.inner.Reply(ctx, req)
	reply.Calls = withoutOwnCalls(req, reply.Calls, skillsPart, callsLoadSkill)
	return reply, err
}

func (l *loading) answer(_ context.Context, req chat.Request, call chat.Call, _ int) (*chat.Aside, error) {
	if !callsLoadSkill(call) {
		return nil, nil
	}
	load, result := loadFrom(l.skills, call.Arguments)
	if load == nil {
		return &chat.Aside{Part: skillsPart, Text: result, Bad: true}, nil
	}
	load.BesideCalls = l.hasOtherCalls
	isSame := func(m chat.Message) bool { return m.By == skillsPart && m.Content == result }
	repeat := slices.ContainsFunc(req.Messages, isSame) || slices.Contains(l.results, result)
	l.results = append(l.results, result)
	// A body is instructions, as the system text is, so one copy of it stays whole. A file is a result like any other.
	verbatim := load.File == "" && !repeat
	return &chat.Aside{Part: skillsPart, Text: result, Repeat: repeat, Load: load, Verbatim: verbatim}, nil
}

// afterSystem adds words to a request's system text, or makes them that text.
func afterSystem(req chat.Request, words string) chat.Request {
	req.Messages = slices.Clone(req.Messages)
	if req.Start > 0 && req.Messages[0].Role == chat.System {
		req.Messages[0].Content += "\n\n" + words
		return req
	}
	req.Messages = slices.Insert(req.Messages, 0, chat.Message{Role: chat.System, Content: words})
	req.Start++
	return req
}
