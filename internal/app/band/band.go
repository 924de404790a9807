// Package band runs a pilot, and says what gate its noise allows.
package band

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/freeze"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Advice is what a pilot shows. If the pilot's run was held, only Run is set.
type Advice struct {
	Run      *runner.Result `json:"-"`
	Spec     string         `json:"spec"`
	Gate     string         `json:"gate"` // where the gate lies, or should
	Named    bool           `json:"-"`    // the spec names it
	Pilot    string         `json:"pilot"`
	Unit     specs.Unit     `json:"unit"`
	Attempts int            `json:"attempts"`
	Standing bool           `json:"standing"`
	Axes     []Axis         `json:"axes"`
}

// An Axis is the advice for one axis. Amounts are in the terms of a threshold.
type Axis struct {
	verdict.Axis
	gates.Size
	Band      float64 `json:"band"`
	Ceiling   float64 `json:"band_without_pilot"`
	Threshold float64 `json:"suggested_beats_by"`     // 0 if the grid is too small for any
	Margin    float64 `json:"suggested_holds_within"` // likewise
	Unchanged float64 `json:"unchanged_passes"`       // how often an unchanged arm would pass that margin
	Gains     []Gain  `json:"gains"`
}

// A Gain is the units needed to show a true gain four times in five.
type Gain struct {
	Size      float64 `json:"gain"`
	AtPilot   int     `json:"units_with_pilot"`
	AtCeiling int     `json:"units_without_pilot"`
}

// DryRun makes the checks of [Advise], and counts the pilot's calls.
func DryRun(ctx context.Context, path string, seeds int, opt runner.Options) (*runner.Forecast, error) {
	if _, _, err := begin(path, opt); err != nil {
		return nil, err
	}
	return runner.DryRunPilot(ctx, path, seeds, opt)
}

// begin gives the part of the advice that needs no pilot.
func begin(path string, opt runner.Options) (*Advice, *plan.Plan, error) {
	p, err := plan.Load(path, opt.Out)
	if err != nil {
		return nil, nil, err
	}
	a := &Advice{Spec: p.Spec.Path, Gate: p.Spec.Gate.Path, Unit: plan.ByCase, Attempts: max(1, len(p.Candidates()))}
	return a, p, a.place(p)
}

// Advise runs or resumes the pilot of the spec at path.
func Advise(ctx context.Context, path string, seeds int, opt runner.Options) (*Advice, error) {
	a, p, err := begin(path, opt)
	if err != nil {
		return nil, err
	}
	grid, err := p.Grid(a.Unit, "")
	if err != nil {
		return nil, err
	}
	a.Run, err = runner.Pilot(ctx, path, a.Pilot, seeds, opt)
	if err != nil || a.Run.Record.Verdict.Held() {
		return a, err
	}
	pilot, err := results.ReadPilot(a.Pilot)
	if err != nil {
		return nil, err
	}
	for _, axis := range outcomeFirst(p) {
		if len(pilot.Repeats[axis.Name]) == 0 && !axis.Pairwise {
			continue
		}
		advice, err := a.axis(axis, grid.Size(axis.Name), pilot)
		if err != nil {
			return nil, err
		}
		a.Axes = append(a.Axes, advice)
	}
	return a, nil
}

// outcomeFirst orders a plan's axes, of which the first is suggested as the one to improve.
// That should not be a check on loads, which any skill wins by being loaded.
func outcomeFirst(p *plan.Plan) []verdict.Axis {
	first := slices.IndexFunc(p.Axes, func(axis verdict.Axis) bool {
		return slices.ContainsFunc(p.Scenes, func(s *scene.Scene) bool {
			return s.Checks(axis.Name) && !scene.ChecksLoads(s, axis.Name)
		})
	})
	if first <= 0 {
		return p.Axes
	}
	return slices.Concat(p.Axes[first:first+1], p.Axes[:first], p.Axes[first+1:])
}

// place settles where the pilot goes. The gate need not be written yet.
func (a *Advice) place(p *plan.Plan) error {
	a.Named = a.Gate != ""
	if a.Named {
		a.Pilot = workshop.PilotBeside(a.Gate)
	} else {
		a.Gate = strings.TrimSuffix(a.Spec, filepath.Ext(a.Spec)) + ".gate.cue"
		a.Pilot = workshop.PilotBeside(a.Spec)
	}
	if !a.Named || !disk.Exists(a.Gate) {
		return nil
	}
	gate, err := p.Gate()
	if err != nil {
		return err
	}
	a.Unit = gate.Unit
	a.Standing = gate.Standing
	if gate.Attempts > 0 {
		a.Attempts = gate.Attempts
	}
	if gate.Pilot.Path == "" {
		return nil
	}
	a.Pilot = gate.Pilot.Path
	return freeze.Replaceable(p, gate) // its lock hashes the pilot
}

func (a *Advice) axis(axis verdict.Axis, size gates.Size, pilot *results.Pilot) (Axis, error) {
	beats := verdict.Rule{Axis: axis, Test: verdict.BeatsBy}
	holds := verdict.Rule{Axis: axis, Test: verdict.HoldsWithin}
	measured, err := gates.Variance(beats, pilot)
	if err != nil {
		return Axis{}, err
	}
	ceiling, _ := gates.Variance(beats, nil) // only a pilot can be unfit
	alpha, _ := bands.Levels(1, 1, a.Attempts, 1)
	out := Axis{Axis: axis, Size: size}
	out.Band = gates.Band(beats, measured, size)
	out.Ceiling = gates.Band(beats, ceiling, size)
	out.Threshold = gates.Suggest(beats, out.Band)
	out.Margin = gates.Suggest(holds, gates.Band(holds, measured, size))
	if out.Margin > 0 {
		holds.Threshold = out.Margin
		out.Unchanged = gates.UnchangedPasses(holds, measured, size, a.Attempts)
	}
	for _, share := range []float64{0.05, 0.1, 0.2} {
		beats.Threshold = share
		if !axis.Unbounded() {
			beats.Threshold *= axis.Max - axis.Min
		}
		_, gain := beats.Lines()
		// Seeds average out an arm's own noise, but not two arms' disagreement over a case.
		ofUnit := measured * float64(size.Units) / float64(size.Cells)
		out.Gains = append(out.Gains, Gain{
			Size:      beats.Threshold,
			AtPilot:   bands.UnitsToDetect(gain, ofUnit, beats.Pull(), alpha),
			AtCeiling: bands.UnitsToDetect(gain, max(ceiling, measured), beats.Pull(), alpha),
		})
	}
	return out, nil
}
