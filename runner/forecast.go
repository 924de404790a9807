package runner

import (
	"context"
	"errors"

	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Forecast is what [Run] would do.
type Forecast struct {
	Run string `json:"run"`
	// Record is set, and was not stored, if the run would be held before its
	// grid or has its verdict already.
	Record *results.Record `json:"record"`
	Looks  int             `json:"looks"`
	Cells  int             `json:"cells"`
	// Calls counts the cells to play, the turns of any ceremony and the judge's labels.
	Calls         int      `json:"calls"`
	CeremonyCalls int      `json:"ceremony_calls"`
	JudgeCalls    int      `json:"judge_calls"` // one for each label, if every answer parses
	Arms          []Outlay `json:"arms"`
	Stamps        []string `json:"stamps"`
}

// An Outlay is what one arm's remaining cells, or the judge's labels, would take
// if no look stopped the run.
type Outlay struct {
	Arm    string   `json:"arm"`
	Calls  int      `json:"calls"`
	Tokens *float64 `json:"tokens"`
	Cost   *float64 `json:"cost"` // dollars
	// Measured is set when those come from cells that were played, and Basis says where from.
	Measured bool   `json:"measured"`
	Basis    string `json:"basis"`

	payer int
}

// DryRun makes every check that needs no model. It runs the setpoints, and writes nothing.
func DryRun(ctx context.Context, spec *specs.Spec, opt Options) (*Forecast, error) {
	l, err := load(spec, opt)
	if err != nil {
		return nil, err
	}
	defer l.close()
	l.dry = true
	f := &Forecast{Run: l.name(), Arms: []Outlay{}}
	err = l.check(ctx)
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

	for _, piece := range l.cast.Due() {
		f.CeremonyCalls += ceremony.Turns(piece.Corpus)
	}
	f.Cells, f.Calls, f.Looks = l.board.planned(), f.CeremonyCalls, l.looks()
	for _, o := range l.outlays() {
		if f.Arms, f.Calls = append(f.Arms, o), f.Calls+o.Calls; o.payer == len(l.Arms) {
			f.JudgeCalls = o.Calls
		}
	}
	l.board = nil // its stamps would count the cells to come as missing
	f.Stamps = l.stamps()
	if f.Calls == 0 {
		return f, nil
	}
	return f, l.cast.Ready()
}
