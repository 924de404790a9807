package budget

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// A Forecast works out what the rest of a run would take, if no look stopped it.
type Forecast struct {
	Plan    *plan.Plan
	Gate    *specs.Gate // nil without one
	Grid    plan.Grid
	Board   *board.Board
	Account *Account
	Ledger  *ledger.Ledger
	// Relabel is set when the judge is to replace every label.
	Relabel bool
	Stored  Stored
}

// Stored is what an earlier run has paid for, of what the board lacks.
type Stored struct {
	Cells  map[int]bool
	Labels int
}

// An Outlay is what one payer has yet to take.
type Outlay struct {
	Payer  Payer
	Calls  int
	Tokens *float64
	Cost   *float64
	// Measured is set when the figures come from cells that were played. Basis says where they are from.
	Measured bool
	Basis    string

	arm   *arm.Arm        // nil for the judge and the user
	model *provider.Model // nil for an arm that has none
	rates chat.Rates
}

// Outlays has one for each arm that has cells left to play, then one for a simulated user in those cells,
// and one for a judge with labels left to give.
func (f Forecast) Outlays() (all []Outlay) {
	cells, labels := f.remaining()
	for n, a := range f.Plan.Arms {
		if cells[n] > 0 {
			all = append(all, f.ofArm(a, cells[n]))
		}
	}
	if user := f.ofUser(); user.Calls > 0 {
		all = append(all, user)
	}
	if labels > 0 {
		all = append(all, f.OfJudge(labels))
	}
	return all
}

// remaining counts the cells that could yet be played, by arm, and the labels that could be asked for.
func (f Forecast) remaining() (cells []int, labels int) {
	b := f.Board
	cells = make([]int, len(f.Plan.Arms))
	for i, c := range b.Cells {
		if !b.MayPlay(i) {
			continue
		}
		if f.willPlay(i) {
			cells[b.ArmOf(i)]++
		}
		for _, r := range b.Task(i).Scene.Rubrics {
			if f.Plan.Judge.Model != nil && c.Status != cell.Failed {
				labels += f.labelsLeft(i, r)
			}
		}
	}
	return cells, labels - f.Stored.Labels
}

// labelsLeft counts those that a cell could yet be asked for on one axis.
func (f Forecast) labelsLeft(i int, r *scene.Rubric) int {
	b := f.Board
	left := r.MostLabels(b.Key(i).Arm)
	if f.Relabel {
		return left
	}
	if _, labelled := b.Span(i, b.Axis(r.Axis.Name)); labelled {
		return 0
	}
	for _, slot := range cell.Slots(r.Axis.Name) {
		if r.Pairwise && b.Label(i, slot).Label != "" {
			left-- // the pair has its vote in one order
		}
	}
	return left
}

// willPlay is for a cell that the board may yet ask for.
func (f Forecast) willPlay(i int) bool {
	status := f.Board.Cells[i].Status
	playedAgain := status == cell.Lost && !f.Plan.Arms[f.Board.ArmOf(i)].Traits().Recorded
	return status == "" && !f.Stored.Cells[i] || playedAgain
}

const noFigure = "no measured figure"

// OfJudge is what so many labels would take.
func (f Forecast) OfJudge(labels int) Outlay {
	o := Outlay{Payer: Judge, Calls: labels, Basis: noFigure, model: f.Plan.Judge.Model}
	o.rates = provider.RatesOf(&o.model.Model)
	usage, where := f.Account.Usage(Judge), thisRun
	if usage.Cells == 0 || usage.Tokens == nil {
		usage, where = f.measuredEarlier(f.Plan.Judge.Hash)
	}
	if where == "" {
		return o
	}
	return o.like(usage, "as in "+where)
}

func (f Forecast) ofArm(a *arm.Arm, cells int) Outlay {
	o := Outlay{Payer: Arm(a.Name), Calls: cells, Basis: noFigure, arm: a, model: a.Needs().Model, rates: a.Rates()}
	if traits := a.Traits(); traits.Recorded {
		o.Calls = 0
		o.Measured = true
		o.Basis = "its results are read from a file"
		if traits.MakesOwnCalls {
			o.Basis = "its benchmark makes calls of its own, which no budget counts"
		}
		return o
	}
	if usage, where := f.measured(a); where != "" {
		return o.like(usage, "as in "+where)
	}
	if o.model == nil {
		return o
	}
	// A changed prompt takes about what the incumbent does.
	incumbent := f.Plan.Arms[0]
	usage, where := f.measured(incumbent)
	if where == "" || incumbent.Needs().Model == nil || incumbent.Traits().Proxied != a.Traits().Proxied {
		return f.guess(o)
	}
	if !samePrice(a, incumbent) {
		usage.Cost = nil
	}
	return o.like(usage, "not measured: assumed to match the incumbent in "+where)
}

// samePrice is for two arms that each have a model. Without one flat price, the model's name sets the cost.
func samePrice(a, b *arm.Arm) bool {
	return a.Rates().Same(b.Rates()) && (a.Rates().Flat != nil || a.Needs().Model.Name == b.Needs().Model.Name)
}

// like fills in an outlay of o.Calls cells, each taking what a play took on average in a usage.
func (o Outlay) like(usage results.Usage, basis string) Outlay {
	plays, cells := usage.Cells+usage.Unfinished, float64(o.Calls)
	scaled := func(x *float64) *float64 {
		if x == nil {
			return nil
		}
		return new(*x / float64(plays) * cells)
	}
	calls := float64(max(usage.Calls, plays))
	o.Calls = int(math.Ceil(*scaled(&calls) - 1e-9))
	o.Tokens = scaled(usage.Tokens)
	o.Cost = scaled(usage.Cost)
	o.Measured = true
	o.Basis = basis
	if o.Cost == nil && o.Tokens != nil && o.rates.Set() {
		least, _ := o.rates.Range()
		o.Cost = new(*o.Tokens * least)
		o.Basis += ", with every token at the lower price"
	}
	return o
}

const thisRun = "this run so far"

// measured is what an arm has taken, and where. where is empty if it has never been measured.
func (f Forecast) measured(a *arm.Arm) (usage results.Usage, where string) {
	soFar := f.Account.Usage(Arm(a.Name))
	if hasFigure(soFar) && soFar.Cells > 0 {
		return soFar, thisRun
	}
	// Cells that failed or were lost may have ended at once, so they are the last figure to go by.
	usage, where = f.measuredEarlier(a.Hash)
	if where == "" && hasFigure(soFar) && soFar.Unfinished > 0 {
		return soFar, thisRun
	}
	return usage, where
}

func hasFigure(u results.Usage) bool { return u.Tokens != nil || u.Cost != nil }

// measuredEarlier prefers a run on the same scenes, then the pilot, then a run on other scenes.
func (f Forecast) measuredEarlier(hash string) (usage results.Usage, where string) {
	scenes := f.Plan.Standard().ScenesHash()
	usage, record := f.Ledger.Usage(hash, scenes)
	inLedger := record != nil && hasFigure(usage)
	if inLedger && record.Hashes["scenes"] == scenes {
		return usage, record.Run
	}
	if f.Gate != nil {
		pilot, _ := gates.Pilot(f.Gate, "") // the gate's own check holds a pilot that cannot be read
		if pilot != nil && pilot.Arm == hash && len(pilot.Repeats[cell.Tokens]) > 0 {
			tokens, cost := mean(pilot.Repeats[cell.Tokens]), mean(pilot.Repeats[cell.Cost])
			return results.Usage{Cells: 1, Tokens: tokens, Cost: cost}, "the pilot"
		}
	}
	if inLedger {
		return usage, record.Run + ", on other scenes"
	}
	return results.Usage{}, ""
}

func mean(cases [][]float64) *float64 {
	return conclude.Finite(stat.Mean(slices.Concat(cases...), nil))
}

// guess is for a model that has never played. No run is held on a guess.
func (f Forecast) guess(o Outlay) Outlay {
	if plan.PlaysInTurns(f.Plan) {
		o.Basis += ", and a cell with tools or a user takes several calls"
		return o
	}
	if o.arm.Traits().Proxied {
		o.Basis += ", and an agent may make any number of calls in a cell"
		return o
	}
	var bytes float64
	for _, m := range o.arm.Preamble() {
		bytes += float64(len(m.Content))
	}
	if o.arm.Skills != nil {
		bytes += float64(len(harness.SkillList(o.arm.Skills)))
	}
	for _, t := range f.Grid {
		bytes += float64(t.Case.Size()) / float64(len(f.Grid))
	}
	cells := float64(o.Calls)
	input, output := bytes/4*cells, 0.0
	o.Basis = "a guess that counts only the input, since " + o.model.LimitParam() + " is not set"
	if most, bounded := o.model.MostTokens(); bounded {
		output = most * cells
		o.Basis = "a guess that assumes four bytes a token of input, " +
			"and every reply as long as " + o.model.LimitParam()
	}
	if slices.ContainsFunc(f.Grid, func(t plan.Task) bool { return len(t.Case.Images) > 0 }) {
		o.Basis += "; each image at " + strconv.Itoa(cell.ImageTokens) + " tokens"
	}
	if o.arm.Skills != nil {
		o.Basis += "; each load of a skill adds a call"
	}
	o.Tokens = new(input + output)
	o.Cost = o.model.ColdCost(input, output)
	return o
}
