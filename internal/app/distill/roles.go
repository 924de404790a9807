package distill

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/seal"
)

const again = "run the same command again"

// The names of the roles.
const (
	finder  = "finder"
	skeptic = "skeptic"
	checker = "checker"
)

// A role is one question to the proposer.
type role struct {
	name                string
	task, answer, shape string
	// list is the field without which its answer cannot be read.
	list  string
	shown func(*material) []*Source
	take  func(*draft, answer, []*Source)
}

func failuresOf(m *material) []*Source { return m.failures }

// roles are in the order in which they are asked. The skeptic is shown the most, so it comes last:
// its further cases stay fresh if no lesson gets that far.
var roles = []role{
	{finder, findLessons, finderAnswer, finderShape, "lessons", failuresOf, (*draft).takeLessons},
	{checker, checkClaims, checkerAnswer, checkerShape, "checks", failuresOf, (*draft).takeChecks},
	{
		skeptic, findCounterexamples, skepticAnswer, skepticShape, "counterexamples",
		(*material).all, (*draft).takeCounterexamples,
	},
}

// takeRoles asks each in turn, for as long as some lesson stands.
func (d *distillation) takeRoles(ctx context.Context) (*draft, error) {
	draft := &draft{scenes: d.material.scenes, clean: func(s string) string { return cleaned(d.proposer, s) }}
	for _, r := range roles {
		sources := r.shown(d.material)
		reply, err := d.ask(ctx, r, sources, draft.kept())
		if err != nil {
			return nil, err
		}
		// Nothing of the reply is read, or shown, until the ledger has its sources.
		if err := d.markSeen(r, sources); err != nil {
			return nil, err
		}
		if a, unread := readAnswer(reply, r.list); unread != "" {
			draft.dropAll("the " + r.name + "'s reply could not be read, as " + unread)
			draft.cutOff = reply.Finish == chat.CutOff
		} else {
			r.take(draft, a, sources)
		}
		if len(draft.kept()) == 0 {
			break
		}
	}
	d.outcome.Lessons = append(d.outcome.Lessons, draft.lessons...)
	return draft, nil
}

func (d *distillation) ask(ctx context.Context, r role, sources []*Source, lessons []*Lesson) (chat.Reply, error) {
	prompt := r.prompt(sources, lessons)
	if err := d.spending.Afford(d.proposer, prompt); err != nil {
		return chat.Reply{}, err
	}
	bound := d.proposer
	bound.Format = r.format(sources)
	req := bound.Request(prompt, seal.Sum(prompt).Short())
	req.Rehearse = func(bool) (chat.Message, error) { return rehearse(sources[0]), nil }
	reply, err := bound.Ask(ctx, req, proposer.Ways{Again: again, Other: "show it fewer, as with --failures 2"})
	if err == nil {
		d.spending.Account.Charge(budget.Proposer, d.spending.Taken(bound, prompt, reply))
	}
	return reply, err
}

func (d *distillation) markSeen(r role, sources []*Source) error {
	note := d.material.name + ", shown to the " + r.name
	for _, l := range d.ledgers {
		if err := ledger.AddDistilled(l, d.name(), note, printsOf(sources)); err != nil {
			return err
		}
	}
	for _, s := range sources {
		if !slices.Contains(d.outcome.Sources, s) {
			d.outcome.Sources = append(d.outcome.Sources, s)
		}
	}
	d.outcome.Seen = d.material.countSeen(d.outcome.Sources)
	return nil
}

// name is the distillation's in a ledger.
func (d *distillation) name() string {
	return d.spec.Name + "-distill-" + seal.Hash(d.material.hash, d.proposer.Hash)[:12]
}

// rehearse is the simulated model's answer in every role: one lesson, which quotes a whole source.
func rehearse(s *Source) chat.Message {
	quotes := []quoted{{Source: s.ID, Text: s.text}}
	return chat.Message{Content: proposer.Spelt(answer{
		Name:            "rehearsal",
		Lessons:         []offered{{When: "any task is given", Do: "Take care. This is a rehearsal.", Quotes: quotes}},
		Checks:          []remark{{Lesson: "1", Why: "A rehearsal.", Quotes: quotes, Supported: new(true)}},
		Counterexamples: []remark{},
	})}
}
