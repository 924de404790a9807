package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A lock has one sequence of units: the frozen ones in their order, and then each batch that was added.
// A run plans some of them, and an extension gives it more. Both are stored as lists of units.

// Units says what a gated run has of its lock's units.
type Units struct {
	// Planned counts the grid's first tasks. Any others came with an extension.
	Planned int
	// Fresh is set when the planned units were chosen as ones that no earlier attempt had played.
	Fresh bool
	// Pool counts the lock's units, and Reserve has those that the run could still be given.
	Pool    int
	Reserve plan.Grid
	// AddedCases counts those in the grid that were added since the freeze.
	AddedCases int
	// tooFew is set when a fresh attempt found fewer units in the reserve than it plans.
	// cannotFire is set when it found enough, but too few of them are in the scenes of some rule.
	tooFew     bool
	cannotFire *verdict.Hold
}

// PlannedGrid is the grid without what extensions have added.
func PlannedGrid(t *Terms) plan.Grid {
	if t.Units.Planned == 0 {
		return t.Grid
	}
	return t.Grid[:t.Units.Planned]
}

// AddedCases holds a run whose added cases are not those that the ledger has for its lock.
func AddedCases(c *Check) error {
	t := &c.terms
	if t.Lock == nil {
		return nil
	}
	if err := batchesAreWhole(c); err != nil {
		return err
	}
	unrecorded := len(unrecordedCases(c))
	if unrecorded == 0 {
		return nil
	}
	frozen, err := t.frozenGate()
	if err != nil {
		return err
	}
	next := "to add them to a run that ended UNRESOLVED: " + Command(t, "extend") +
		"\nto put them in the gate's reserve, for a later attempt: " + Command(t, "extend", "--reserve") +
		"\nor take them out again; or " + frozen.WayToOtherGrid(true)
	if frozen.InUse() == "" {
		next = "no run has started under the lock, so freeze them with the rest: " + frozen.WayToOtherGrid(true)
	}
	return hold.Because(verdict.HeldAtMeasurement, "the scenes have %s that the lock does not have",
		text.Count(unrecorded, "case")).Next(next)
}

// batchesAreWhole keeps a batch that went badly from being swapped for another.
func batchesAreWhole(c *Check) error {
	t := &c.terms
	lacking := plan.Lacks(t.Plan, recordedRows(c))
	if lacking == 0 {
		return nil
	}
	return hold.Because(verdict.HeldAtMeasurement,
		"%s that masterwork extend added to the lock are changed or gone", text.Count(lacking, "case")).
		Next("restore them, as they belong to the lock for every attempt; or " + WaysNow(t).newGate())
}

func recordedRows(c *Check) ledger.Inputs {
	return ledger.Inputs{}.Union(slices.Concat(ledger.Batches(c.ledger, c.terms.Lock.ID)...))
}

// unrecordedCases are the added ones that no extension has taken.
func unrecordedCases(c *Check) map[*scene.Case]bool {
	p, recorded := c.terms.Plan, recordedRows(c)
	cases := map[*scene.Case]bool{}
	for _, s := range p.Scenes {
		for _, added := range s.Cases {
			if p.Added[added] && !recorded.Has(plan.RowPrint(s, added)) {
				cases[added] = true
			}
		}
	}
	return cases
}

// DrawUnits cuts the grid down to the units that the run plans, and those that its extensions have added.
func DrawUnits(c *Check) error {
	t := &c.terms
	if c.asPlayed() {
		return extensionsLast(c)
	}
	if t.Lock == nil || t.Lock.Units == 0 && len(t.Plan.Added) == 0 {
		return nil
	}
	pool := inSequence(c)
	t.Units.Pool = pool.CountUnits()
	var taken map[uint64]bool
	if t.Lock.FreshAttempts {
		taken = ledger.Taken(c.ledger, t.Lock.ID, c.journal.ID())
	}
	planned, err := plannedUnits(c, pool, taken)
	if err != nil {
		return err
	}
	added, err := extensionUnits(LooksOf(t, c.journal))
	if err != nil {
		return err
	}
	own := slices.Concat(planned, added)
	grid, lacking := pool.Pick(own)
	if lacking > 0 {
		return fault.At(text.Path(t.Plan.Spec.Path), "no longer has %s of this run", text.Count(lacking, "unit")).
			Hint("restore its cases as they were when the run was made")
	}
	t.Grid = grid
	t.Units.Planned = len(grid.First(len(planned)))
	isOwn := ledger.Inputs{}.Union(own)
	t.Units.Reserve = pool.Where(func(task plan.Task) bool {
		return !taken[task.Unit] && !isOwn.Has(task.Unit)
	})
	t.Units.AddedCases = countCases(grid, t.Plan.Added)
	// A batch that allow_seen let in stamps every run that may have some of it.
	t.SeenCases = max(t.SeenCases, min(t.Units.AddedCases, ledger.SeenInBatches(c.ledger, t.Lock.ID)))
	return nil
}

// inSequence puts each batch of added cases after the frozen ones, and those that are not recorded yet last.
func inSequence(c *Check) plan.Grid {
	t := &c.terms
	if len(t.Plan.Added) == 0 {
		return t.Grid
	}
	batches := ledger.Batches(c.ledger, t.Lock.ID)
	place := map[*scene.Case]int{}
	for _, task := range t.Grid {
		if !t.Plan.Added[task.Case] {
			continue
		}
		row := plan.RowPrint(task.Scene, task.Case)
		place[task.Case] = 1 + slices.IndexFunc(batches, func(batch ledger.Inputs) bool { return batch.Has(row) })
		if place[task.Case] == 0 {
			place[task.Case] = 1 + len(batches)
		}
	}
	pool := slices.Clone(t.Grid)
	slices.SortStableFunc(pool, func(a, b plan.Task) int { return place[a.Case] - place[b.Case] })
	return pool
}

// plannedUnits are those that the run began with, or else those that a new one takes.
func plannedUnits(c *Check, pool plan.Grid, taken map[uint64]bool) (units ledger.Units, err error) {
	t := &c.terms
	frozen := pool.Where(func(task plan.Task) bool { return !t.Plan.Added[task.Case] })
	switch {
	case t.Lock.Units == 0:
		return frozen.Units(), nil
	case c.started():
		t.Units.Fresh = c.journal.Header.FreshUnits
		err = units.UnmarshalText([]byte(c.journal.Header.Units))
		return units, err
	case len(taken) > 0:
		next := pool.Where(func(task plan.Task) bool { return !taken[task.Unit] }).First(t.Lock.Units)
		t.Units.tooFew = next.CountUnits() < t.Lock.Units
		t.Units.cannotFire = t.Lock.CannotFire(t.Plan.ForGate(t.Gate, next))
		if !t.Units.tooFew && t.Units.cannotFire == nil {
			t.Units.Fresh = !reserveWasRecorded(c)
			return next.Units(), nil
		}
	}
	return frozen.First(t.Lock.Units).Units(), nil
}

// reserveWasRecorded reports whether results have come from elsewhere under the lock.
// Those are made for every case, so no unit of the reserve is sure to be unseen.
func reserveWasRecorded(c *Check) bool {
	t := &c.terms
	wasRecorded := func(s *ledger.Start) bool {
		end := c.ledger.LastEnd(s.Journal)
		return end != nil && stamp.Has(end.Record.Stamps, stamp.Recorded)
	}
	return t.Plan.Recorded() != nil || slices.ContainsFunc(c.ledger.Under(t.Lock.ID), wasRecorded)
}

func extensionUnits(looks []results.Look) (all ledger.Units, err error) {
	for _, look := range looks {
		if look.Extension == nil {
			continue
		}
		var units ledger.Units
		if err := units.UnmarshalText([]byte(look.Extension.Units)); err != nil {
			return nil, err
		}
		all = append(all, units...)
	}
	return all, nil
}

// extensionsLast gives a stored run's grid the order in which it was played.
func extensionsLast(c *Check) error {
	units, err := extensionUnits(c.journal.Looks)
	if err != nil || len(units) == 0 {
		return err
	}
	t := &c.terms
	later, _ := t.Grid.Pick(units)
	isLater := ledger.Inputs{}.Union(units)
	first := t.Grid.Where(func(task plan.Task) bool { return !isLater.Has(task.Unit) })
	t.Grid = slices.Concat(first, later)
	return nil
}

// countCases counts the grid's cases that are among some.
func countCases(grid plan.Grid, among map[*scene.Case]bool) int {
	found := map[*scene.Case]bool{}
	for _, task := range grid {
		if among[task.Case] {
			found[task.Case] = true
		}
	}
	return len(found)
}

// enoughAreFresh holds a later attempt that would have to play units which an earlier one has played.
func enoughAreFresh(c *Check) error {
	t := &c.terms
	if !t.Units.tooFew && t.Units.cannotFire == nil {
		return nil
	}
	if t.Exceptions().AllowSeen != "" {
		c.note("the reserve has too few units, so this attempt plays the same units as the first attempt")
		return nil
	}
	next := WaysNow(t).newGate() + "\nor a person may accept the stamp revised, on the first attempt's units, " +
		`with their reason in the spec as allow_seen: "..."`
	if !t.Units.tooFew {
		return hold.Because(verdict.HeldAtGate, "a fresh attempt would take the reserve's next %s, and there %s",
			text.Count(t.Lock.Units, "unit"), t.Units.cannotFire.Reason).Next(next)
	}
	// A scene without cases would get no unit from added ones.
	lacksCases := func(s *scene.Scene) bool { return !s.HasCases() }
	if t.Lock.Running && !slices.ContainsFunc(t.Plan.Scenes, lacksCases) {
		next = "add fresh cases to the scenes, then " + Command(t, "extend", "--reserve") + "\nor " + next
	}
	left := max(0, t.Units.Pool-len(ledger.Taken(c.ledger, t.Lock.ID, "")))
	return hold.Because(verdict.HeldAtGate, "a fresh attempt needs %s, and the reserve has only %d left",
		text.Count(t.Lock.Units, "unit"), left).Next(next)
}
