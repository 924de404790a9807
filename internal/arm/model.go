package arm

import (
	"context"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A model arm is a model that masterwork itself calls, through the arm's harness.
var modelArm = definition{
	matches: func(spec specs.Arm) bool { return spec.Model != nil },
	load:    loadModel,
	models:  modelsOf,
	stored:  []Traits{modelTraits, launchedTraits()},
}

var modelTraits = Traits{
	Name: "model", UsesTools: true, TakesHarness: true,
	GivesUsage: true, GivesEvents: true, GivesKept: true, GivesCalls: true,
}

// launchedTraits are those of a model arm that launches a server, which may read any file.
func launchedTraits() Traits {
	traits := modelTraits
	traits.Name = "launched"
	traits.Opaque = true
	return traits
}

func modelsOf(spec specs.Arm) []*specs.Model { return append(spec.Harness.Embeddings(), spec.Model) }

// A Conversational kind can be talked to by a caller that holds the conversations itself.
type Conversational interface {
	// OpenModel returns the bare model, and leaves the harness ready to wrap it.
	OpenModel(context.Context, *provider.Pool) (chat.Model, error)
	Harness() *harness.Harness
	// Examples are the turns between the system text and every question.
	Examples() []chat.Message
	// Ask puts a question in the arm's own words.
	Ask(input string) chat.Message
}

type modelKind struct {
	model    *provider.Model
	harness  *harness.Harness
	user     string // wraps each question
	examples []chat.Message
	skills   []*skill.Skill
	launches bool // its model, or one of its harness
}

func loadModel(spec specs.Arm, given Given) (Kind, error) {
	if _, hasTools := spec.Model.Params["tools"]; hasTools && given.skills != nil {
		return nil, fault.At(spec.Place, "has skills, so its model cannot have tools in its params").
			Hint("offer those tools by a world or by mcp, and remove them from the params")
	}
	model, err := provider.Load(*spec.Model)
	if err != nil {
		return nil, err
	}
	examples, err := readExamples(spec.Examples.Path)
	if err != nil {
		return nil, fault.Within(spec.Examples.Place, err)
	}
	parts, err := harness.Load(spec.Harness)
	if err != nil {
		return nil, err
	}
	parts.OfferSkills(given.skills)
	launches := slices.ContainsFunc(modelsOf(spec), func(m *specs.Model) bool { return m.Launch != nil })
	return &modelKind{
		model: model, harness: parts, user: spec.User, examples: examples, skills: given.skills, launches: launches,
	}, nil
}

func readExamples(path string) (turns []chat.Message, err error) {
	if path == "" {
		return nil, nil
	}
	rows, err := table.Read(path, table.Options{Columns: []string{"role", "content", chat.User, chat.Assistant}})
	if err != nil {
		return nil, err
	}
	const shape = `write rows of {"user": "...", "assistant": "..."}, ` +
		`or of {"role": "user" or "assistant", "content": "..."}`
	if len(rows) == 0 {
		return nil, fault.At(text.Path(path), "holds no turns").Hint(shape)
	}
	for _, row := range rows {
		role, _ := row.Text("role")
		content, said := row.Text("content")
		question, asked := row.Text(chat.User)
		answer, answered := row.Text(chat.Assistant)
		switch {
		case said && (role == chat.User || role == chat.Assistant):
			turns = append(turns, chat.Message{Role: role, Content: content})
		case asked && answered:
			turns = append(turns, chat.Message{Role: chat.User, Content: question})
			turns = append(turns, chat.Message{Role: chat.Assistant, Content: answer})
		default:
			return nil, fault.At(row.Place, "is not a turn of a conversation").Hint(shape)
		}
	}
	return turns, nil
}

func (k *modelKind) Identity() []string {
	identity := []string{"model", k.model.Hash, k.user}
	for _, m := range k.examples {
		identity = append(identity, m.Role, m.Content)
	}
	if k.harness.Hash != "" {
		identity = append(identity, "harness", k.harness.Hash)
	}
	return identity
}

func (k *modelKind) Traits() Traits {
	traits := modelTraits
	if k.launches {
		traits = launchedTraits()
	}
	traits.Simulated = k.model.Simulated()
	traits.Instant = traits.Simulated
	return traits
}

func (k *modelKind) Needs() Needs { return Needs{Model: k.model, Harness: k.harness} }

func (k *modelKind) Open(ctx context.Context, env Env) (cell.Player, error) {
	model, err := k.OpenModel(ctx, env.Pool)
	if err != nil {
		return nil, err
	}
	if env.Tools {
		if err := env.Pool.CheckTools(ctx, k.model); err != nil {
			return nil, err
		}
	}
	return watchFiles(modelPlayer{kind: k, model: model, system: env.system}, k.model, k.harness)
}

func (k *modelKind) OpenModel(ctx context.Context, pool *provider.Pool) (chat.Model, error) {
	model, err := pool.Open(ctx, k.model)
	if err != nil {
		return nil, err
	}
	if k.harness.Memory != nil || k.skills != nil { // the model reaches those through tools
		if err := pool.CheckTools(ctx, k.model); err != nil {
			return nil, err
		}
	}
	return model, k.harness.Open(ctx, pool)
}

func (k *modelKind) Harness() *harness.Harness { return k.harness }

func (k *modelKind) Examples() []chat.Message { return k.examples }

func (k *modelKind) Ask(input string) chat.Message {
	question := chat.Message{Role: chat.User, Content: input}
	if k.user != "" {
		question.Content = strings.ReplaceAll(k.user, "{{input}}", input)
	}
	if k.harness.Reflects() { // its memory goes by the user's own words
		question.Asked = input
	}
	return question
}
