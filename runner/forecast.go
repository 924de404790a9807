package runner

import (
	"context"
	"errors"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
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
	// Reused counts the cells that have a stored play, and so take no call.
	Reused int `json:"reused"`
	// MayStop is set when the running test or futility may stop it at any unit.
	MayStop bool `json:"may_stop"`
	// InTurn is set when the candidates play one after another, until one is accepted.
	InTurn bool `json:"in_turn,omitempty"`
	// AuditLabels is the most that people will still be asked for, to check the judge.
	AuditLabels int `json:"audit_labels,omitempty"`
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
}

// DryRun makes every check that needs no model. It runs the setpoints, and writes nothing.
func DryRun(ctx context.Context, spec *specs.Spec, opt Options) (*Forecast, error) {
	r, err := openSpec(ctx, forecasting, spec, opt)
	if err != nil {
		return nil, err
	}
	return r.dryRun(ctx)
}

// DryRunPilot is [DryRun] for what [Pilot] would do.
func DryRunPilot(ctx context.Context, path string, seeds int, opt Options) (*Forecast, error) {
	p, err := plan.LoadToPlay(ctx, path, opt.Out)
	if err != nil {
		return nil, err
	}
	defer p.Release()
	r, err := openPilot(forecasting, p, seeds, opt)
	if err != nil {
		return nil, err
	}
	return r.dryRun(ctx)
}

// dryRun takes the stages that call no model, and closes the run.
func (r *run) dryRun(ctx context.Context) (*Forecast, error) {
	defer r.close()
	err := r.takeStages(ctx)
	if h, held := errors.AsType[*verdict.Hold](err); held {
		r.record = decide.Held(r.evidence(), h)
	}
	if r.record != nil {
		return &Forecast{Run: r.terms.Name(), Record: r.record, Arms: []Outlay{}, Stamps: r.record.Stamps}, nil
	}
	return r.forecast, err
}

func forecastCalls(_ context.Context, r *run) error {
	f := &Forecast{Run: r.terms.Name(), Looks: r.terms.Looks(), Cells: r.board.Planned(), Arms: []Outlay{}}
	for _, piece := range admit.Due(r.terms.Plan) {
		f.CeremonyCalls += ceremony.Turns(piece.Corpus)
	}
	f.Calls = f.CeremonyCalls
	outlook := r.outlook()
	f.Reused, f.MayStop = len(outlook.Stored.Cells), admit.StopsAtUnits(r.terms)
	f.InTurn = admit.InTurn(r.terms)
	for _, o := range outlook.Outlays() {
		f.add(o)
	}
	f.AuditLabels = decide.AuditLabelsToCome(r.evidence())
	f.Stamps = decide.StampsBeforeCells(r.evidence())
	if f.Reused > 0 {
		f.Stamps = append(f.Stamps, stamp.Count(stamp.Reused, f.Reused))
	}
	r.forecast = f
	return nil
}

// forecastLabels is for plays that are stored, where only the judge is left to pay.
func forecastLabels(_ context.Context, r *run) error {
	r.forecast = &Forecast{Run: r.terms.Name(), Arms: []Outlay{}, Stamps: decide.StampsBeforeCells(r.evidence())}
	due, err := r.grid().LabelsDue(r.opt.Relabel)
	if err != nil || due == 0 {
		return err
	}
	r.forecast.add(r.terms.Forecast(r.board, r.files.Journal, r.ledger, r.opt.Relabel).OfJudge(due))
	return r.terms.Plan.Judge.Model.Ready()
}

func (f *Forecast) add(o budget.Outlay) {
	f.Calls += o.Calls
	if o.Payer == budget.Judge {
		f.JudgeCalls = o.Calls
	}
	f.Arms = append(f.Arms, Outlay{
		Arm:      o.Payer.Name,
		Calls:    o.Calls,
		Tokens:   o.Tokens,
		Cost:     o.Cost,
		Measured: o.Measured,
		Basis:    o.Basis,
	})
}
