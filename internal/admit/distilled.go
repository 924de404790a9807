package admit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// NotDistilled holds a gated run of cases that were shown to the model which drafted a skill.
// A run that the ledger knows has been admitted already.
func NotDistilled(c *Check) error {
	t := &c.terms
	if t.Lock == nil || t.SpendsAttempts() && c.inLedger() {
		return nil
	}
	d, err := DistilledIn(t.Plan, c.ledger, t.Gate, t.Grid)
	if err != nil || d.Cases == 0 {
		return err
	}
	if t.Exceptions().AllowSeen != "" || c.inLedger() {
		others := 0
		if t.SpendsAttempts() {
			others, _ = c.seenOutsideGate(d.rest)
		}
		t.SeenCases = max(t.SeenCases, d.Cases+others)
		return nil
	}
	return holdDistilled(c)
}

// holdDistilled speaks of the reserve too, since a new lock may plan any of its units.
func holdDistilled(c *Check) error {
	t := &c.terms
	whole, err := t.Plan.Grid(t.Gate.Unit, "")
	if err != nil {
		return err
	}
	d, err := DistilledIn(t.Plan, c.ledger, t.Gate, whole.Without(t.Tried))
	if err != nil {
		return err
	}
	after := strings.TrimSuffix(WaysNow(t).AfterTestChange(), toKeepCases)
	return hold.Because(verdict.HeldAtGate,
		"a skill was distilled from %s of this grid, so a candidate could have been written to fit them: see %s",
		text.Count(d.Cases, "case"), text.List(d.By, 3)).
		Next(wayWithout(t.Plan, t.Gate.Unit, d) + "\n" + after + toKeepCases)
}

// Distilled is the part of a grid that distill has shown to a model.
type Distilled struct {
	Cases int
	// By names the ledger's entries, and the skills, that say so.
	By          []string
	shown, rest plan.Grid
}

// DistilledIn asks the ledger, and the skills that the candidates bring.
// A standing gate counts no seen cases, so there it asks only the skills.
func DistilledIn(p *plan.Plan, l *ledger.Ledger, gate *specs.Gate, grid plan.Grid) (Distilled, error) {
	distillations, err := carriedBySkills(p)
	if err != nil {
		return Distilled{}, err
	}
	if !gate.Standing {
		distillations = append(distillations, ledger.Distillations(l)...)
	}
	shown, rest, by := plan.Distilled(grid, gate.Unit, distillations)
	d := Distilled{Cases: plan.CountCases(shown), shown: shown, rest: rest}
	for _, s := range by {
		d.By = text.AppendNew(d.By, s.Run)
	}
	return d, nil
}

// carriedBySkills reads what the candidates' skills say that they came from, as a ledger would have it.
// A skill that the incumbent has too is not what the run tests.
func carriedBySkills(p *plan.Plan) (distillations []*ledger.Start, err error) {
	for _, a := range p.Candidates() {
		for _, s := range a.Skills {
			seen, distilled := s.Metadata[ledger.SeenKey]
			draft := s.Metadata[ledger.DraftKey]
			sameDraft := func(own *skill.Skill) bool {
				return own.Metadata[ledger.SeenKey] == seen && own.Metadata[ledger.DraftKey] == draft
			}
			if !distilled || slices.ContainsFunc(p.Arms[0].Skills, sameDraft) {
				continue
			}
			start := &ledger.Start{Run: "the skill " + s.Name}
			if start.Inputs.UnmarshalText([]byte(seen)) != nil {
				return nil, fault.At(text.Path(filepath.Join(s.Dir, skill.MainFile)),
					"metadata.%s is damaged, so the cases that the skill came from are not known", ledger.SeenKey).
					Hint("restore that line as masterwork distill wrote it")
			}
			distillations = append(distillations, start)
		}
	}
	return distillations, nil
}

// seenOrDistilled counts the cases of a grid that were distilled, and those of the rest that seen finds.
func seenOrDistilled(c *Check, grid plan.Grid, seen func(plan.Grid) (int, []string)) (int, []string, error) {
	d, err := DistilledIn(c.terms.Plan, c.ledger, c.terms.Gate, grid)
	cases, where := seen(d.rest)
	return cases + d.Cases, append(where, d.By...), err
}

// wayWithout says, for each scene, how to leave out the cases that were shown.
func wayWithout(p *plan.Plan, unit specs.Unit, d Distilled) string {
	ways := []string{"test on fresh cases"}
	if fresh := plan.CountCases(d.rest); fresh > 0 {
		ways[0] += fmt.Sprintf(", such as this grid's other %d", fresh)
	}
	if unit.Column != "" {
		ways[0] += ". The gate's unit is " + unit.Column + ", so a case is seen if one that was shown has the same"
	}
	for _, s := range p.Scenes {
		own := d.shown.Where(func(task plan.Task) bool { return task.Scene == s })
		if len(own) > 0 {
			ways = append(ways, "in the scene "+s.Name+", "+wayWithoutIn(p, s, own))
		}
	}
	return strings.Join(ways, "\n")
}

func wayWithoutIn(p *plan.Plan, s *scene.Scene, shown plan.Grid) string {
	const mostListed = 40
	if !s.HasCases() && !s.Setting.Seeded() {
		return "ask other questions, since other seeds do not change this one; or take the scene out"
	}
	if !s.HasCases() {
		var seeds []string
		for _, task := range shown {
			seeds = append(seeds, fmt.Sprint(task.Seed))
		}
		slices.SortFunc(seeds, text.CompareIDs)
		return "use other seeds than " + text.List(seeds, mostListed)
	}
	var places []string
	last := 0
	isShown := map[*scene.Case]bool{}
	for _, task := range shown {
		isShown[task.Case] = true
	}
	for n, c := range s.Cases {
		if isShown[c] {
			places = append(places, c.Row.Place)
			last = n + 1
		}
	}
	way := "take out " + text.List(places, mostListed)
	// skip also counts the rows of the other half, which the scene no longer has.
	if from := s.Scene.Cases; from.Inline == "" && p.Spec.Half == 0 && last < len(s.Cases) {
		way = fmt.Sprintf("give its cases skip: %d, or %s", from.Skip+last, way)
	}
	return way
}
