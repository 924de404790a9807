package improve

import (
	"context"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// terms are what is settled of a search before anything is spent. They hold
// nothing of the holdout but the spec, which only the finalists play.
type terms struct {
	spec     *specs.Spec
	opt      runner.Options
	dev      *plan.Plan // the incumbent on the development scenes
	proposer proposer.Proposer
	texts    map[string]string // the incumbent's, of the fields of the surface that lie in files

	id, name string
	lock     string
	attempts int
	axes     axes
}

func readTerms(ctx context.Context, path string, opt runner.Options) (*terms, error) {
	spec, err := readSpec(path, opt.Note)
	if err != nil {
		return nil, err
	}
	t := &terms{spec: spec, opt: opt}
	t.dev, err = plan.ToPlay(ctx, spec.Developing(spec.Arms[0]), opt.Out)
	if err != nil {
		return nil, err
	}
	takesLabels := slices.ContainsFunc(t.dev.Rubrics(), func(r *scene.Rubric) bool { return !r.Pairwise })
	if takesLabels && t.dev.Judge.Human() {
		develop := spec.Improve.Place + ".develop"
		return nil, fault.At(develop, "has a rubric, and a search cannot wait for people's labels").
			Hint("name a model as the judge, or develop on counted axes")
	}
	t.proposer, err = proposer.Load(spec, t.dev.Keys(), opt.Note)
	if err != nil {
		return nil, err
	}
	if err := t.readTexts(); err != nil {
		return nil, err
	}
	if err := t.readGate(ctx); err != nil {
		return nil, err
	}
	// The id leaves out rounds and the budget, so that raising either resumes the search.
	t.id = seal.Hash(t.dev.ID(t.lock), t.proposer.Hash, strings.Join(spec.Improve.Surface, " "))[:12]
	t.name = spec.Name + "-search-" + t.id
	return t, nil
}

// readSpec returns the spec with its incumbent alone.
func readSpec(path string, note func(string)) (*specs.Spec, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	place := text.Path(spec.Path)
	switch {
	case spec.Improve == nil:
		return nil, fault.At(place, "has no improve").
			Hint(`add improve: {proposer: MODEL, surface: "system", develop: SCENES, rounds: 5}`)
	case len(spec.Improve.Surface) == 0:
		return nil, fault.At(spec.Improve.Place+".surface", "is missing, and a search needs it").
			Hint(`name what may change, such as surface: "system"`)
	case len(spec.Improve.Develop) == 0:
		return nil, fault.At(spec.Improve.Place+".develop", "is missing, and a search needs it").
			Hint("add develop: {NAME: {ask, cases, axes}}, on other cases than the spec's own")
	case spec.Gate.Path == "" || spec.Purpose.Kind == "diagnostic":
		return nil, fault.At(place, "decides nothing, and only a gate can say that a search found anything").
			Hint("name a gate that states its attempts, and no diagnostic purpose")
	case len(spec.Arms) > 1:
		note("a search starts from the incumbent, and leaves the spec's other arms out")
	}
	spec.Arms = spec.Arms[:1]
	return spec, surfaceSuits(spec.Improve, spec.Arms[0])
}

// readGate reads the holdout only to see that the development scenes are apart from it.
func (t *terms) readGate(ctx context.Context) error {
	holdout, err := plan.ToPlay(ctx, t.spec, t.opt.Out)
	if err != nil {
		return err
	}
	gate, err := holdout.Gate()
	if err != nil {
		return err
	}
	if gate.Attempts == 0 || gate.Standing {
		return hold.Because(verdict.HeldAtGate, "%s does not state its attempts", text.Path(gate.Path)).
			Next(t.wayToAttempts(gate))
	}
	if err := t.apart(holdout, gate.Unit); err != nil {
		return err
	}
	if err := t.chooseAxes(gate, holdout); err != nil {
		return err
	}
	if !disk.Exists(gates.LockPath(gate.Path)) {
		return hold.Because(verdict.HeldAtGate, "%s is not frozen", text.Path(gate.Path)).Next(t.freezeCommand())
	}
	lock, err := gates.ReadLock(gates.LockPath(gate.Path))
	if err != nil {
		return err
	}
	t.lock = lock.ID
	t.attempts = lock.Attempts
	return nil
}

func (t *terms) freezeCommand() string { return text.Command("freeze", text.Path(t.spec.Path)) }

func (t *terms) wayToAttempts(gate *specs.Gate) string {
	way := "write attempts: 3 (the most finalists to test) in " + text.Path(gate.Path)
	// A lock that is there may have been used or merged, and then cannot be replaced.
	if gate.Standing || disk.Exists(gates.LockPath(gate.Path)) {
		way = "write a new gate file that is not standing, with attempts: 3 (the most finalists to test). " +
			"Point the spec at it, and at cases that no candidate has played"
	}
	return way + "; then " + t.freezeCommand()
}

// chooseAxes takes the gate's, then the scenes' own. With time and tokens among
// them unasked, chance alone would keep every revision on the front.
// Each revision is developed alone, so a pairwise axis has a say only when the finalists meet the gate.
func (t *terms) chooseAxes(gate *specs.Gate, holdout *plan.Plan) error {
	add := func(a verdict.Axis) {
		if !t.axes.has(a.Name) && !a.Pairwise {
			t.axes = append(t.axes, a)
		}
	}
	for _, r := range gate.Rules {
		if r.Axis == "" {
			continue
		}
		if slices.ContainsFunc(holdout.Scenes, func(s *scene.Scene) bool { return scene.Prefers(s, r.Axis) }) {
			t.opt.Note("the rounds play each revision alone, so only the finalists are judged on " + r.Axis)
			continue
		}
		i := slices.IndexFunc(t.dev.Axes, func(a verdict.Axis) bool { return a.Name == r.Axis })
		if i < 0 {
			return hold.Because(verdict.HeldWithoutMeasurement, "%s: no development scene measures the axis %q",
				r.Place, r.Axis).
				Next(wayToAxis(r.Axis))
		}
		add(t.dev.Axes[i])
	}
	for _, a := range t.dev.Axes {
		if !cell.BuiltIn(a.Name) && !cell.KeptAxis(a.Name) && !a.FromServer && !a.Unbounded() {
			add(a)
		}
	}
	if slices.ContainsFunc(t.axes, func(a verdict.Axis) bool { return cell.OfTheMoment(a.Name, a.FromServer) }) {
		// A stored play has no score on such an axis.
		t.spec.Reuse = 0
	}
	if len(t.axes) == 0 {
		return hold.Because(verdict.HeldWithoutMeasurement, "%s.develop: no axis there can rank the revisions",
			t.spec.Improve.Place).
			Next("give a development scene an axis that scores a reply alone: a check, or a rubric")
	}
	return nil
}

// wayToAxis says how the development scenes come to measure an axis.
func wayToAxis(axis string) string {
	const add = "add that axis to a development scene"
	switch axis {
	case cell.CacheShare:
		return add + "; for the built-in one, write axes: cache_share: {}"
	case cell.FirstTokenSeconds:
		return add + "; for the built-in one, set stream: true on the model"
	}
	return add
}

// gateIsOpen finds now what would hold a finalist after all the rounds were paid for.
// It returns the forecast for one finalist.
func (t *terms) gateIsOpen(ctx context.Context) (*runner.Forecast, error) {
	trial := *t.spec
	trial.Arms = []specs.Arm{t.spec.Arms[0], t.standIn()}
	f, err := runner.DryRun(ctx, &trial, runner.Options{Out: t.opt.Out})
	if err != nil {
		return nil, err
	}
	if f.Record != nil {
		return nil, hold.Because(f.Record.Verdict, "%s", f.Record.Reason).Next(f.Record.Next)
	}
	return f, t.proposer.Ready()
}

// standIn takes the place of a revision that is not written yet.
func (t *terms) standIn() specs.Arm {
	a := t.spec.Arms[0]
	a.Name = "finalist"
	a.Piece = nil
	// Any text that no arm has had will do. It is never sent.
	a.System = specs.File{Path: t.spec.Path}
	return a
}
