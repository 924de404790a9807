package admit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Check works out the terms of one request. Each of its checks settles some
// of them, or gives a [verdict.Hold].
type Check struct {
	Request
	journal *results.Journal
	ledger  *ledger.Ledger
	note    func(string)
}

// NewCheck starts on a request for the run in dir. note hears what is worth knowing and holds nothing.
func NewCheck(r Request, dir string, journal *results.Journal, l *ledger.Ledger, note func(string)) *Check {
	c := &Check{Request: r, journal: journal, ledger: l, note: note}
	t := &c.terms
	t.Dir = dir
	t.Plan = withArms(t.Plan, c.armsAsStored())
	t.Plan = withAxesAsBegun(t, journal.Header, note)
	t.Origins = origins(t.Plan.Arms, journal.Header, nil)
	t.JudgeQualified = isQualified(t.Plan, l)
	t.FirstVerdict = l.FirstVerdict(journal.ID())
	return c
}

// Terms returns what has been settled so far. After a hold that is enough for a held record.
func (c *Check) Terms() *Terms { return new(c.terms) }

func (c *Check) started() bool { return c.journal.Header != nil }

func withArms(p *plan.Plan, arms []*arm.Arm) *plan.Plan {
	changed := *p
	changed.Arms = arms
	changed.Commits = map[string]string{}
	for _, a := range arms {
		if a.Commit != "" {
			changed.Commits[a.Name] = a.Commit
		}
	}
	return &changed
}

// armsAsStored gives each renamed candidate the name under which its cells are stored.
func (c *Check) armsAsStored() []*arm.Arm {
	arms := slices.Clone(c.terms.Plan.Arms)
	if !c.started() {
		return arms
	}
	unclaimed := slices.Clone(c.journal.Header.Arms[1:])
	claim := func(matches func(results.Arm) bool) (name string, found bool) {
		i := slices.IndexFunc(unclaimed, matches)
		if i < 0 {
			return "", false
		}
		name = unclaimed[i].Name
		unclaimed = slices.Delete(unclaimed, i, i+1)
		return name, true
	}
	var renamed []int
	for n := 1; n < len(arms); n++ {
		_, found := claim(func(stored results.Arm) bool {
			return stored.Name == arms[n].Name && stored.Hash == arms[n].Hash
		})
		if !found {
			renamed = append(renamed, n)
		}
	}
	for _, n := range renamed {
		name, found := claim(func(stored results.Arm) bool { return stored.Hash == arms[n].Hash })
		if found {
			c.note("the arm " + arms[n].Name + " began this run as " + name + ", so this run keeps using that name")
			arms[n] = arms[n].Renamed(name)
		}
	}
	return arms
}

// Purpose holds a run that does not say what it is for.
func (c *Check) Purpose() error {
	spec, gated := c.terms.Plan.Spec, c.terms.Gate != nil
	var blank []string
	if spec.Purpose.Question == "" {
		blank = append(blank, "question")
	}
	if gated && spec.Purpose.IfAccepted == "" {
		blank = append(blank, "if_accepted")
	}
	if gated && spec.Purpose.IfRejected == "" {
		blank = append(blank, "if_rejected")
	}
	if len(blank) == 0 {
		return nil
	}
	example := fmt.Sprintf(`purpose: {%s: "..."}`, strings.Join(blank, `: "...", `))
	return hold.Because(verdict.HeldWithoutPurpose, "%s: the purpose has no %s",
		text.Path(spec.Path), strings.Join(blank, " and no ")).
		Next("say what you want to know and what you will do about it, as in " + example)
}

// Measurement holds a gate whose rules could not be measured on these arms.
func (c *Check) Measurement() error {
	p, gate := c.terms.Plan, c.terms.Gate
	if gate == nil {
		return vetColumns(c)
	}
	if len(p.Candidates()) > 0 {
		return cmp.Or(p.Measurable(gate), vetColumns(c))
	}
	way := "add an arm beside the incumbent, or remove the gate"
	if plan.Searches(p) {
		way = "to search for some: " + text.Command("improve", text.Path(p.Spec.Path))
	}
	return fault.At(p.Spec.Gate.Place, "there is no candidate for the gate to decide on").Hint("%s", way)
}

// asPlayed reports whether the journal alone says what the grid is: a stored run is read without its gate.
func (c *Check) asPlayed() bool { return c.stored && c.terms.Gate == nil }

// Grid lays out the tasks, in the order that the lock fixes.
func (c *Check) Grid() (err error) {
	t := &c.terms
	if c.asPlayed() {
		t.Grid, err = t.Plan.Grid(t.Unit, c.journal.Header.Order)
		t.Grid = board.Played(t.Plan, t.Grid, board.Counted(c.journal))
		return err
	}
	order := ""
	if t.Lock != nil {
		order = t.Lock.Order
	}
	t.Grid, err = t.Plan.Grid(t.Unit, order)
	if err != nil && t.Diagnostic {
		// The unit is the ignored gate's, which must not stop a diagnostic run.
		t.Unit = plan.ByCase
		t.Grid, err = t.Plan.Grid(t.Unit, order)
	}
	return err
}

// Budget holds a run that could not be kept under its budget. stored says what of a board will be reused.
func (c *Check) Budget(stored func(*board.Board) budget.Stored) error {
	t := &c.terms
	if !budget.Limit(t.Plan.Spec.Budget).Set() || t.Final != nil {
		return nil
	}
	wholeGrid := board.New(t.Plan, t.Grid, t.idle(), c.journal)
	forecast := t.Forecast(wholeGrid, c.journal, c.ledger, c.relabel)
	forecast.Stored = stored(wholeGrid)
	return forecast.Affordable(c.started(), c.note)
}

// Forecast works out what the cells that a board lacks would take.
func (t *Terms) Forecast(b *board.Board, journal *results.Journal, l *ledger.Ledger, relabel bool) budget.Forecast {
	return budget.Forecast{
		Plan:    t.Plan,
		Gate:    t.Gate,
		Grid:    t.Grid,
		Board:   b,
		Account: budget.Of(t.Plan, journal),
		Ledger:  l,
		Relabel: relabel,
	}
}

// Board returns the grid with the journal's cells on it, set for the next look.
func (c *Check) Board() (*board.Board, error) {
	t := &c.terms
	if c.asPlayed() {
		b := board.AsPlayed(t.Plan, t.Grid, board.Counted(c.journal), c.journal.Looks)
		if err := b.Fill(); err != nil {
			return nil, err
		}
		if !slices.Contains(t.Inherited, stamp.Rescored) {
			board.KeepSettled(b, c.journal.Looks)
		}
		return b, nil
	}
	b := board.New(t.Plan, t.Grid, t.idle(), c.journal)
	b.Gated = t.Lock != nil
	if !c.started() {
		// What an earlier try left in the journal is played anew.
		return b, nil
	}
	if err := b.Fill(); err != nil {
		return nil, err
	}
	Follow(t, b, c.journal)
	return b, nil
}
