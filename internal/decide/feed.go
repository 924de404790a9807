package decide

import (
	"cmp"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Feed takes a grid's units in their frozen order, and finds where each candidate stops.
// It never looks beyond the unit that it has reached, so the order in which cells finish changes nothing.
//
// It is for a gate with the running test, with futility: "predict" or with first_of.
// Each stretch of the grid gets a new one.
type Feed struct {
	e          *Evidence
	candidates []*fed
	// checks and looks say after how many tasks futility is checked, and a fixed test is made.
	checks, looks []int
	planned       int // units
	toAudit       int // tasks
	// tasks and units count what has been taken.
	tasks, units int
}

// A fed is one candidate that still played when the feed began.
type fed struct {
	arm int
	// tests are those of the rules, and sliceTests those of the gate's slices. The fixed test has neither.
	tests, sliceTests []runningRule
	stop              *results.Stop
	// meaningless is set once its numbers could not be trusted to stop it. It is then tried only at the stretch's end.
	meaningless bool
}

// A runningRule is one rule's running test, and the source of its units.
type runningRule struct {
	rule   verdict.Rule
	test   *sequential.Test
	stream *board.Stream
}

// NewFeed starts at the first unit. The board may go on filling.
func NewFeed(e *Evidence) *Feed {
	t := e.Terms
	f := &Feed{e: e, checks: admit.FutilityChecks(t), planned: admit.PlannedGrid(t).CountUnits()}
	f.toAudit = tasksToAudit(t)
	if t.Looks() > 1 {
		f.looks = t.Grid.Looks(t.Looks())
	}
	for _, arm := range e.Board.Playing() {
		c := &fed{arm: arm}
		if t.Lock.Running {
			c.tests, c.sliceTests = runningRules(e, arm)
		}
		f.candidates = append(f.candidates, c)
	}
	return f
}

func runningRules(e *Evidence, arm int) (tests, sliceTests []runningRule) {
	start := func(c board.Comparison, at levels) runningRule {
		return runningRule{c.Rule, sequential.NewTest(planAt(e, c, at)), c.Stream(true)}
	}
	for _, c := range testedRules(e, arm) {
		tests = append(tests, start(c, levelsAt(e, 1)))
	}
	for _, s := range sliceTestsOf(e, arm) {
		sliceTests = append(sliceTests, start(sliceComparison(e, arm, s), sliceLevels(e, 1)))
	}
	return tests, sliceTests
}

// testedRules are those that a candidate's scores decide.
func testedRules(e *Evidence, arm int) (rules []board.Comparison) {
	for _, r := range e.Terms.Rules {
		if r.Measure != nil && !e.Terms.PassesUnplayed(arm, r) {
			rules = append(rules, comparisonOf(e, arm, r))
		}
	}
	return rules
}

// planAt puts a comparison's rule on the units that the run planned.
func planAt(e *Evidence, c board.Comparison, at levels) sequential.Plan {
	size := admit.PlannedGrid(e.Terms).SizeWithin(c.Within, c.Rule.Axis.Name)
	return sequential.PlanOf(c.Rule, size.Units, at.accept, at.reject)
}

// TakeScored takes each further unit whose cells all have their scores.
func (f *Feed) TakeScored() error { return f.take(f.isScored) }

// TakeAll takes the rest of the stretch, for which [Complete] and [Labelled] must have passed.
// An absent score enters in its place.
func (f *Feed) TakeAll() error { return f.take(func(int, int) bool { return true }) }

// Stopped reports whether an arm need play no more. The incumbent stops with its last candidate.
func (f *Feed) Stopped(arm int) bool {
	return !slices.ContainsFunc(f.candidates, func(c *fed) bool { return c.stop == nil && (arm == 0 || arm == c.arm) })
}

// Look is what has been taken so far, for the journal that has these looks already.
func (f *Feed) Look(earlier []results.Look) (results.Look, error) {
	look := results.Look{Number: len(earlier) + 1, Stopped: []string{}, Tasks: f.tasks}
	for _, c := range f.candidates {
		if c.stop != nil {
			look.Stopped = append(look.Stopped, c.stop.Arm)
			look.Stops = append(look.Stops, *c.stop)
		}
	}
	var err error
	look.Turn, err = f.nextTurn()
	look.PastStop = board.PastStops(f.e.Board, append(slices.Clip(earlier), look))
	return look, err
}

// nextTurn names the candidate that plays next under first_of. It is empty unless one has just stopped without passing.
func (f *Feed) nextTurn() (string, error) {
	t, next := f.e.Terms, board.NextTurn(f.e.Board)
	stillPlays := slices.ContainsFunc(f.candidates, func(c *fed) bool { return c.stop == nil })
	if next == board.NoArm || stillPlays {
		return "", nil
	}
	// Another run may have spent the attempts while this one was interrupted.
	if f.e.Attempts >= t.Lock.Attempts && !board.HasCells(f.e.Board, next) {
		return "", nil
	}
	// While any candidate waits, only one plays.
	c := f.candidates[0]
	rows, err := applyRules(f.soFar(), c.arm, cmp.Or(c.stop.Look, t.Looks()), nil)
	if err != nil || !c.stop.Futile && passes(rows, c.stop.Arm) {
		return "", err
	}
	return t.Plan.Arms[next].Name, nil
}

// take goes by whole steps, since the scenes of a battery on one seed are no sample of each other.
func (f *Feed) take(ready func(from, to int) bool) error {
	grid := f.e.Terms.Grid
	for f.tasks < f.e.Board.Stretch() && !f.Stopped(0) {
		end, units := grid.EndOfStep(f.tasks)
		if !ready(f.tasks, end) {
			return nil
		}
		f.tasks = end
		f.units += units
		for _, c := range f.candidates {
			if err := f.feed(c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *Feed) isScored(from, to int) bool {
	b, arms := f.e.Board, len(f.e.Terms.Plan.Arms)
	for i := from * arms; i < to*arms; i++ {
		arm := b.ArmOf(i)
		waitedFor := !f.Stopped(arm) && i/arms >= b.Settled(arm)
		if waitedFor && whyNoScore(f.e, i) != "" {
			return false
		}
	}
	return true
}

// feed gives a candidate the step that was just taken, and stops it there if it should.
func (f *Feed) feed(c *fed) error {
	if c.stop != nil {
		return nil
	}
	feedUntil(c.tests, f.tasks)
	feedUntil(c.sliceTests, f.tasks)
	t, b := f.e.Terms, f.e.Board
	stop := results.Stop{Arm: t.Plan.Arms[c.arm].Name, Units: f.units, Planned: f.planned, Tasks: f.tasks}
	if f.tasks == len(t.Grid) {
		c.stop = new(stop)
		return nil
	}
	if f.tasks <= b.Settled(c.arm) || c.meaningless && f.tasks < b.Stretch() {
		return nil
	}
	decided, err := f.isDecided(c, &stop)
	if err != nil {
		return err
	}
	stop.Futile = !decided && f.isFutile(c)
	if !decided && !stop.Futile {
		return nil
	}
	// What would hold a whole grid as meaningless only keeps a part of one from deciding.
	c.meaningless = Meaningful(f.soFar()) != nil
	if !c.meaningless {
		c.stop = new(stop)
	}
	return nil
}

func feedUntil(rules []runningRule, tasks int) {
	for _, r := range rules {
		r.stream.Until(tasks, func(u verdict.Unit) { r.test.Add(r.rule.Values(u)) })
	}
}

// isDecided reports whether any rule rejects the candidate, or all accept it. It gives the stop its look, if so.
func (f *Feed) isDecided(c *fed, stop *results.Stop) (bool, error) {
	if f.e.Terms.Lock.Running {
		return f.runningOutcome(c) != verdict.Unresolved, nil
	}
	look := slices.Index(f.looks, f.tasks) + 1
	if look == 0 {
		return false, nil
	}
	decided, err := decidedAt(f.soFar(), c.arm, look)
	if decided {
		stop.Look = look
	}
	return decided, err
}

func (f *Feed) runningOutcome(c *fed) verdict.Verdict {
	outcomes := []verdict.Verdict{verdict.Accepted} // as a rule that is not tested has
	for _, r := range c.tests {
		outcomes = append(outcomes, r.test.Outcome())
	}
	for _, s := range c.sliceTests {
		if s.test.Outcome() == verdict.Rejected {
			return verdict.Rejected
		}
	}
	if len(c.sliceTests) > 0 && f.units < f.planned || f.tasks < f.toAudit {
		// A harmed slice must have time to show, and so must a biased judge.
		outcomes = append(outcomes, verdict.Unresolved)
	}
	return verdict.Worst(outcomes)
}

// isFutile leaves out the charge for redraws, since later ones of the other arm may yet offset them.
func (f *Feed) isFutile(c *fed) bool {
	if !slices.Contains(f.checks, f.tasks) || f.e.Board.Extended(c.arm) {
		return false
	}
	at := levelsAt(f.e, f.e.Terms.Looks())
	for _, tested := range testedRules(f.e, c.arm) {
		var values []float64
		tested.Stream(false).Until(f.tasks, func(u verdict.Unit) {
			against, _ := tested.Rule.Values(u)
			values = append(values, against)
		})
		if planAt(f.e, tested, at).Chance(values) < sequential.FutileBelow {
			return true
		}
	}
	return false
}

// soFar is the evidence without any cell that lies beyond what has been taken.
func (f *Feed) soFar() *Evidence {
	e := *f.e
	reach := make([]int, len(e.Terms.Plan.Arms))
	for arm := range reach {
		reach[arm] = min(e.Board.Reach(arm), f.tasks)
	}
	for _, c := range f.candidates {
		if c.stop != nil {
			reach[c.arm] = c.stop.Tasks
		}
	}
	e.Board = board.Cut(e.Board, reach)
	return &e
}
