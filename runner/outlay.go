package runner

import (
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/results"
)

// outlays has one for each arm or judge that has anything left to do.
func (l *line) outlays() (all []Outlay) {
	for who, left := range l.remaining() {
		if left > 0 {
			all = append(all, l.outlay(who, float64(left)))
		}
	}
	return all
}

func (l *line) outlay(who int, cells float64) Outlay {
	name, _, model := l.payer(who)
	o := Outlay{Arm: name, Calls: int(cells), payer: who}
	if who < len(l.Arms) && l.Arms[who].Traits().Recorded {
		if o.Calls, o.Measured, o.Basis = 0, true, "its results are read from a file"; l.Arms[who].Traits().MakesOwnCalls {
			o.Basis = "its benchmark makes calls of its own, which no budget counts"
		}
		return o
	}
	usage, where := l.measured(who)
	if o.Basis = "as in " + where; where == "" && model != nil && who < len(l.Arms) && l.Arms[0].Needs().Model != nil {
		// A changed prompt costs about what the incumbent does, but another model need not.
		if usage, where = l.measured(0); !reflect.DeepEqual(model.Price, l.Arms[0].Needs().Model.Price) || model.Price == nil && model.Name != l.Arms[0].Needs().Model.Name {
			usage.Cost = nil
		}
		o.Basis = "not measured itself: as the incumbent in " + where
	}
	if where == "" {
		return l.guess(o, model, cells)
	}
	scale := func(x *float64) *float64 {
		if x == nil {
			return nil
		}
		return new(*x / float64(usage.Cells) * cells)
	}
	o.Calls, o.Tokens, o.Cost, o.Measured = int(math.Ceil(*scale(new(float64(max(usage.Calls, usage.Cells))))-1e-9)), scale(usage.Tokens), scale(usage.Cost), true
	if o.Cost == nil && o.Tokens != nil && model != nil && model.Price != nil {
		o.Cost = new(*o.Tokens * min(model.Price.Input, model.Price.Output) / 1e6)
		o.Basis += ", with every token at the lower price"
	}
	return o
}

// measured is what an arm or the judge has taken: in this run, the pilot or an earlier run.
func (l *line) measured(who int) (usage results.Usage, where string) {
	if j := l.judging(); who == len(l.Arms) && j.Labels > 0 && j.Tokens != nil {
		return results.Usage{Cells: j.Labels + j.Replaced, Calls: j.Calls, Tokens: j.Tokens, Cost: j.Cost}, "this run so far"
	} else if who < len(l.Arms) && (l.board.usage[who].Tokens != nil || l.board.usage[who].Cost != nil) {
		return l.board.usage[who], "this run so far"
	}
	_, hash, _ := l.payer(who)
	scenes := l.Standard().ScenesHash()
	usage, in := l.ledger.Usage(hash, scenes)
	known := in != nil && (usage.Tokens != nil || usage.Cost != nil)
	if known && in.Hashes["scenes"] == scenes {
		return usage, in.Run
	}
	if l.gate != nil {
		if pilot, _ := gates.Pilot(l.gate, ""); pilot != nil && pilot.Arm == hash && len(pilot.Repeats[cell.Tokens]) > 0 {
			return results.Usage{Cells: 1, Tokens: mean(pilot.Repeats[cell.Tokens]), Cost: mean(pilot.Repeats[cell.Cost])}, "the pilot"
		}
	}
	if known {
		return usage, in.Run + ", on other scenes"
	}
	return usage, ""
}

func mean(cases [][]float64) *float64 {
	return conclude.Finite(stat.Mean(slices.Concat(cases...), nil))
}

// guess is for an arm that has never played. No run is held on it.
func (l *line) guess(o Outlay, model *provider.Model, cells float64) Outlay {
	if o.Basis = "no measured figure"; model == nil || o.payer == len(l.Arms) {
		return o
	} else if l.Worlds() {
		o.Basis += ", and a cell of a world takes several calls"
		return o
	}
	bytes := 0.0
	for _, m := range l.Arms[o.payer].Preamble() {
		bytes += float64(len(m.Content))
	}
	for _, t := range l.grid {
		bytes += float64(t.Case.Size()) / float64(len(l.grid))
	}
	input, output := bytes/4*cells, 0.0
	o.Basis = "not measured: input alone, at four bytes a token, as max_tokens is not set"
	if most, bounded := model.MostTokens(); bounded {
		output, o.Basis = most*cells, "not measured: input at four bytes a token, and every reply at max_tokens"
	}
	if o.Tokens = new(input + output); model.Price != nil {
		o.Cost = new((input*model.Price.Input + output*model.Price.Output) / 1e6)
	}
	return o
}
