package improve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// open checks the terms of a search, before anything is spent.
func open(path string, opt runner.Options) (s *search, err error) {
	s = &search{opt: opt, stamps: []string{}}
	if s.spec, err = specs.Load(path); err != nil {
		return nil, err
	}
	switch {
	case s.spec.Improve == nil:
		return nil, fault.At(text.Path(s.spec.Path), "has no improve").Hint(`add improve: {proposer: MODEL, surface: "system", develop: SCENES, rounds: 5}`)
	case s.spec.Gate.Path == "" || s.spec.Purpose.Kind == "diagnostic":
		return nil, fault.At(text.Path(s.spec.Path), "decides nothing, and only a gate can say that a search found anything").Hint("name a gate that states its attempts, and no diagnostic purpose")
	case len(s.spec.Arms) > 1:
		opt.Note("a search starts from the incumbent, and leaves the spec's other arms out")
	}
	s.spec.Arms, s.purse.limit = s.spec.Arms[:1], s.spec.Budget
	if err := s.suitsIncumbent(); err != nil {
		return nil, err
	}
	if s.dev, err = plan.Of(s.spec.Developing(s.spec.Arms[0]), opt.Out); err != nil {
		return nil, err
	}
	if s.dev.Judge != nil && s.dev.Judge.Human() {
		return nil, fault.At(s.spec.Improve.Place+".develop", "has a rubric, and a search cannot wait for people's labels").Hint("name a model as the judge, or develop on counted axes")
	}
	if s.proposer, err = provider.Load(*s.spec.Improve.Proposer); err != nil {
		return nil, err
	}
	s.pool = &provider.Pool{Keys: s.dev.Keys(), Concurrency: 1, Say: opt.Note}
	if system := s.dev.Arms[0].System; s.secret(system) {
		line := max(0, slices.IndexFunc(strings.Split(system, "\n"), s.secret)) + 1
		return nil, fault.At(fmt.Sprint(text.Path(s.spec.Arms[0].System.Path), ":", line), "seems to hold a secret, which the proposer would be shown").Hint("take it out")
	}
	if err := s.readGate(); err != nil {
		return nil, err
	}
	s.identify()
	return s, nil
}

func (s *search) suitsIncumbent() error {
	a, place := s.spec.Arms[0], s.spec.Improve.Place+".surface"
	if a.Ref != "" || a.Model == nil && a.Command == nil {
		return fault.At(a.Place, "cannot be searched from, as it is recorded or has a ref").Hint("give the incumbent a model or a command, as it now is")
	}
	for _, name := range s.spec.Improve.Surface {
		switch {
		case name == "system" && a.Piece != nil:
			return fault.At(place, "has system, and the incumbent's text is a piece, which is never edited").Hint(`search "piece.question_seed" and "piece.sampling_seed"`)
		case name == "system" && a.System.Path == "":
			return fault.At(place, "has system, and the incumbent has none").Hint("give it a system file, which may be empty; a promotion writes that file")
		case strings.HasPrefix(name, "piece.") && (a.Piece == nil || a.Piece.Corpus.Path == ""):
			return fault.At(place, "has %s, and the incumbent has no piece with a corpus", name).Hint("give it one, or take that out of the surface")
		case strings.HasPrefix(name, "harness.") && a.Model == nil:
			return fault.At(place, "has %s, and only a model has a harness", name).Hint("take that out of the surface")
		case strings.HasPrefix(name, "harness.memory") && a.Harness.Memory == nil:
			return fault.At(place, "has %s, and a search may not give an arm tools", name).Hint("switch memory on in the incumbent, or take that out of the surface")
		}
	}
	return nil
}

// readGate is the one place before the finalists' run where the holdout is read.
func (s *search) readGate() error {
	holdout, err := plan.Of(s.spec, s.opt.Out)
	if err != nil {
		return err
	}
	gate, err := holdout.Gate()
	if err != nil {
		return err
	}
	freeze := text.Command("freeze", text.Path(s.spec.Path))
	if gate.Attempts == 0 || gate.Standing {
		return held(verdict.HeldAtGate, "write attempts: 3, the most finalists, in a gate that is not standing; then "+freeze,
			"%s does not state its attempts", text.Path(gate.Path))
	}
	if err := s.apart(holdout, gate.Unit); err != nil {
		return err
	}
	if err := s.chooseAxes(gate); err != nil {
		return err
	}
	if !disk.Exists(gates.LockPath(gate.Path)) {
		return held(verdict.HeldAtGate, freeze, "%s is not frozen", text.Path(gate.Path))
	}
	lock, err := gates.ReadLock(gates.LockPath(gate.Path))
	if err == nil {
		s.lock, s.attempts = lock.ID, lock.Attempts
	}
	return err
}

// chooseAxes takes the gate's, then the scenes' own. With time and tokens among
// them unasked, chance alone would keep every revision on the front.
func (s *search) chooseAxes(gate *specs.Gate) error {
	var names []string
	for _, r := range gate.Rules {
		if r.Axis == "" {
			continue
		} else if !slices.ContainsFunc(s.dev.Axes, func(a verdict.Axis) bool { return a.Name == r.Axis }) {
			return held(verdict.HeldWithoutMeasurement, "add that axis to a development scene", "%s: no development scene measures the axis %q", r.Place, r.Axis)
		}
		names = append(names, r.Axis)
	}
	for _, a := range s.dev.Axes {
		if !cell.BuiltIn(a.Name) && !cell.KeptAxis(a.Name) && !a.Unbounded() {
			names = append(names, a.Name)
		}
	}
	for i, name := range names {
		if slices.Index(names, name) == i {
			s.axes = append(s.axes, s.dev.Axes[slices.IndexFunc(s.dev.Axes, func(a verdict.Axis) bool { return a.Name == name })])
		}
	}
	if len(s.axes) == 0 {
		return held(verdict.HeldWithoutMeasurement, "give a development scene an axis", "%s.develop: nothing there tells one revision from another", s.spec.Improve.Place)
	}
	return nil
}

// gateIsOpen finds now what would hold a finalist after all the rounds were paid for.
func (s *search) gateIsOpen(ctx context.Context) error {
	// Any text that no arm has had will stand in for a finalist's. It is never sent.
	trial, stranger := *s.spec, s.spec.Arms[0]
	stranger.Name, stranger.Piece, stranger.System = "finalist", nil, specs.File{Path: s.spec.Path}
	trial.Arms = []specs.Arm{s.spec.Arms[0], stranger}
	f, err := runner.DryRun(ctx, &trial, runner.Options{Out: s.opt.Out})
	if err != nil {
		return err
	} else if f.Record != nil {
		return held(f.Record.Verdict, f.Record.Next, "%s", f.Record.Reason)
	}
	return s.proposer.Ready()
}
