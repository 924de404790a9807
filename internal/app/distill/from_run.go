package distill

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A storedRun is one whose cells may be shown.
type storedRun struct {
	*store.Run
	name string
	plan *plan.Plan
	axes []verdict.Axis // on which a cell can fail
}

// A pick is a cell that could be shown.
type pick struct {
	task plan.Task
	row  int // of its case, in its scene
}

func fromRun(opt Options, spec *specs.Spec) (*material, error) {
	run, err := store.View(opt.From, spec.Path)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	if err := cmp.Or(run.Played(), mayBeRead(run, opt.Note)); err != nil {
		return nil, err
	}
	record, err := run.Record()
	if err != nil {
		return nil, err
	}
	r := &storedRun{Run: run, name: filepath.Base(run.Dir)}
	if err := r.loadScenes(record, spec.Path); err != nil {
		return nil, err
	}
	arm, err := armIn(run, opt.Arm)
	if err != nil {
		return nil, err
	}
	failed, passed, err := r.picks(arm)
	if err != nil {
		return nil, err
	}
	m := &material{
		name:          r.name,
		hash:          run.Journal.ID(),
		scenes:        r.plan.Scenes,
		ledgers:       []string{run.Ledger.Dir},
		simulated:     stamp.Has(record.Stamps, stamp.Simulated),
		wayToFailures: "distill a run in which " + arm + " fails a check or a rubric, or name another arm with --arm",
	}
	kept, err := keptByGate(spec)
	if err != nil {
		return nil, err
	}
	isKept := func(p pick) bool { return kept.HasAny(plan.ShownPrints(p.task)) }
	failed, err = outsideGate(spec, r.name, failed, isKept, opt.Note)
	if err != nil {
		return nil, err
	}
	passed = slices.DeleteFunc(passed, isKept)
	failures, err := r.sources(arm, first(failed, opt.Failures+furtherFailures(opt)), "the agent failed")
	if err != nil {
		return nil, err
	}
	passes, err := r.sources(arm, first(passed, opt.Failures), "the agent passed")
	if err != nil {
		return nil, err
	}
	m.failures = first(failures, opt.Failures)
	m.further = slices.Concat(failures[len(m.failures):], passes)
	m.countSeen, err = r.seenCounter(record)
	return m, err
}

// loadScenes takes them from the run's own spec, or else from the one that the user named.
// A case is known by its id, so scenes that have changed would make the wrong cases seen.
func (r *storedRun) loadScenes(record *results.Record, named string) error {
	own := filepath.Join(r.Workshop, filepath.FromSlash(record.Spec))
	for _, path := range []string{own, named} {
		p, err := plan.LoadStored(path, r.Journal.Header, record)
		if err != nil || p.Standard().ScenesHash() != record.Hashes["scenes"] {
			continue
		}
		r.plan = p
		r.axes = slices.DeleteFunc(slices.Clone(p.Axes), func(a verdict.Axis) bool {
			return cell.BuiltIn(a.Name) || cell.KeptAxis(a.Name) || a.FromServer || a.Unbounded() || a.Pairwise
		})
		return nil
	}
	return fault.At(text.Path(r.Dir), "its scenes are no longer in its own spec, or in %s", text.Path(named)).
		Hint("put them back as they were; or run the spec as it now is, and distill that run")
}

func armIn(run *store.Run, name string) (string, error) {
	var names []string
	for _, a := range run.Journal.Header.Arms {
		names = append(names, a.Name)
	}
	if name == "" {
		return names[0], nil
	}
	if !slices.Contains(names, name) {
		return "", fault.At("--arm", "the run has no arm named %q", name).Hint("%s", text.Suggest(name, names))
	}
	return name, nil
}

// picks has an arm's cells that failed and those that passed, each with a case only once.
// They come from the top of each scene in turn, so that a skip leaves out all that are shown.
func (r *storedRun) picks(arm string) (failed, passed []pick, err error) {
	scenes, rows := map[string]*scene.Scene{}, map[*scene.Case]int{}
	for _, s := range r.plan.Scenes {
		scenes[s.Name] = s
		for row, c := range s.Cases {
			rows[c] = row
		}
	}
	err = r.Journal.Each(func(play cell.Play, scores []cell.Score) error {
		s := scenes[play.Scene]
		// What was lost, or met a broken world, says nothing of the arm.
		if play.Arm != arm || play.Status == cell.Lost || play.Broken || s == nil || s.Case(play.CaseID) == nil {
			return nil
		}
		c := s.Case(play.CaseID)
		p := pick{plan.Task{Scene: s, Case: c, Seed: play.Seed}, rows[c]}
		if proposer.FellShort(r.axes, play, scores) {
			failed = append(failed, p)
		} else if r.isScored(scores) {
			passed = append(passed, p)
		}
		return nil
	})
	return inOrder(failed), inOrder(passed), err
}

func (r *storedRun) isScored(scores []cell.Score) bool {
	byAxis := cell.ByAxis(scores)
	return slices.ContainsFunc(r.axes, func(a verdict.Axis) bool { return byAxis[a.Name] != nil })
}

func inOrder(picks []pick) []pick {
	slices.SortFunc(picks, func(a, b pick) int {
		return cmp.Or(a.row-b.row, a.task.Seed-b.task.Seed, cmp.Compare(a.task.Scene.Name, b.task.Scene.Name))
	})
	taken := map[uint64]bool{}
	return slices.DeleteFunc(picks, func(p pick) bool {
		input := p.task.Prints()[0]
		again := taken[input]
		taken[input] = true
		return again
	})
}

func (r *storedRun) sources(arm string, picks []pick, about string) (sources []*Source, err error) {
	for _, p := range picks {
		key := cell.Key{Arm: arm, Scene: p.task.Scene.Name, CaseID: p.task.Case.ID, Seed: p.task.Seed}
		play, scores, err := r.Journal.Cell(key)
		if err != nil {
			return nil, err
		}
		place := fmt.Sprintf("%s, seed %d", key.Scene, key.Seed)
		if p.task.Scene.HasCases() {
			place = p.task.Case.Row.Place + ", " + place
		}
		sources = append(sources, &Source{
			Place:  place,
			about:  about,
			text:   proposer.Show(r.plan.Scenes, r.axes, play, scores),
			prints: plan.ShownPrints(p.task),
		})
	}
	return sources, nil
}

// seenCounter goes by the ledger as it was before this distillation.
func (r *storedRun) seenCounter(record *results.Record) (func([]*Source) *Seen, error) {
	grid, err := r.plan.Grid(cmp.Or(record.Unit, plan.ByCase), "")
	// No lock has this id, so every run that a new gate would count is found.
	const newLock = "new"
	revealing, distillations := r.Ledger.Revealing(newLock, r.plan.Arms[0].Hash, nil), ledger.Distillations(r.Ledger)
	return func(sources []*Source) *Seen {
		shown, rest, _ := plan.Distilled(grid, plan.ByCase, []*ledger.Start{{Inputs: printsOf(sources)}})
		seen := &Seen{Unit: "case", Shown: plan.CountCases(shown)}
		_, undistilled, _ := plan.Distilled(rest, plan.ByCase, distillations)
		played, _ := undistilled.Seen(revealing)
		seen.Fresh = plan.CountCases(undistilled) - played
		seen.Earlier = plan.CountCases(rest) - seen.Fresh
		return seen
	}, err
}
