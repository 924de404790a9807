package runner

import (
	"errors"
	"strconv"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Forecast is what [Run] would do.
type Forecast struct {
	Run string `json:"run"`
	// Record is set, and was not stored, if the run would be held before its
	// grid or has its verdict already.
	Record *results.Record `json:"record"`
	Cells  int             `json:"cells"`
	// Calls counts the cells to play, the turns of any ceremony and the judge's labels.
	Calls         int      `json:"calls"`
	CeremonyCalls int      `json:"ceremony_calls"`
	JudgeCalls    int      `json:"judge_calls"` // one for each label, if every answer parses
	Arms          []Outlay `json:"arms"`
	Stamps        []string `json:"stamps"`
}

// An Outlay is what one arm's remaining cells would take.
type Outlay struct {
	Arm   string   `json:"arm"`
	Calls int      `json:"calls"`
	Cost  *float64 `json:"cost"`  // dollars
	Basis string   `json:"basis"` // where that figure comes from
}

// DryRun makes every check that needs no model. It calls nothing and writes nothing.
func DryRun(path string, opt Options) (*Forecast, error) {
	l, err := load(path, opt)
	if err != nil {
		return nil, err
	}
	defer l.close()
	f := &Forecast{Run: l.name(), Arms: []Outlay{}}
	err = l.check()
	if h, held := errors.AsType[*verdict.Hold](err); held {
		f.Record = l.heldRecord(h)
	} else if err != nil {
		return nil, err
	} else if l.final != nil {
		f.Record = l.final.Record
	}
	if f.Record != nil {
		f.Stamps = f.Record.Stamps
		return f, nil
	}

	toPlay, _ := l.board.todo()
	for _, piece := range l.cast.Due() {
		f.CeremonyCalls += ceremony.Turns(piece.Corpus)
	}
	for i, c := range l.board.cells {
		for _, r := range l.board.task(i).Scene.Rubrics {
			_, known := l.board.span(i, l.board.axis(r.Axis.Name))
			if l.Judge.Model != nil && !l.board.idle[i%l.board.arms] && c.status != cell.Failed && (!known || opt.Relabel) {
				f.JudgeCalls++
			}
		}
	}
	f.Cells, f.Calls = l.board.planned(), f.CeremonyCalls+f.JudgeCalls
	for arm := range l.Arms {
		o := l.outlay(arm, toPlay)
		f.Arms, f.Calls = append(f.Arms, o), f.Calls+o.Calls
	}
	l.board = nil // its stamps would count the cells to come as missing
	f.Stamps = l.stamps()
	if len(toPlay) == 0 {
		return f, nil
	}
	return f, l.cast.Ready()
}

func (l *line) outlay(arm int, toPlay []int) Outlay {
	a := l.Arms[arm]
	o := Outlay{Arm: a.Name}
	if a.Produces() {
		o.Basis = "its benchmark makes calls of its own"
		return o
	} else if a.Recorded() {
		o.Cost, o.Basis = new(0.0), "its results are read from a file"
		return o
	}
	preamble, bytes := 0, 0
	for _, m := range a.Preamble() {
		preamble += len(m.Content)
	}
	for _, i := range toPlay {
		if i%l.board.arms != arm {
			continue
		}
		c := l.board.task(i).Case
		o.Calls, bytes = o.Calls+1, bytes+preamble+len(c.Input)
		for _, m := range c.History {
			bytes += len(m.Content)
		}
	}
	if usage, run := l.ledger.Usage(a.Hash); usage.Cost != nil {
		o.Cost, o.Basis = new(*usage.Cost/float64(usage.Cells)*float64(o.Calls)), "at its cost for each cell in "+run
		return o
	}
	if a.Model == nil || a.Model.Price == nil {
		o.Basis = "it has no price and no measured cost"
		return o
	}
	cost := float64(bytes) / 4 * a.Model.Price.Input / 1e6
	o.Cost, o.Basis = &cost, "not measured: input alone, at four bytes a token, as max_tokens is not set"
	for _, name := range []string{"max_tokens", "max_completion_tokens"} {
		if most, err := strconv.ParseFloat(string(a.Model.Params[name]), 64); err == nil && most > 0 {
			cost += most * float64(o.Calls) * a.Model.Price.Output / 1e6
			o.Basis = "not measured: input at four bytes a token, and every reply at " + name
			break
		}
	}
	return o
}
