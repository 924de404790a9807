package scene

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/visit"
	"github.com/masterwork/masterwork/internal/world"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A world gives the arm a task and tools, and scores what it did with them.
var worldScene = settingDefinition{
	matches: func(spec specs.Scene) bool { return spec.World.Path != "" },
	load:    loadWorld,
}

// fromWorld is the check of a world's own axis.
const fromWorld = "world"

type worldSetting struct {
	scene *Scene
	world *world.World
}

func loadWorld(l loader) (Setting, error) {
	w, err := world.Load(l.root, l.World.Path)
	if err != nil {
		return nil, fault.Within(l.World.Place, err)
	}
	w.InConversation = l.Conversation != nil
	l.Hashes.Setting["world"] = w.Hash
	l.Axes, err = withWorldAxes(l.Axes, w)
	return &worldSetting{scene: l.Scene, world: w}, err
}

// withWorldAxes joins the world's axes to those that the scene names.
func withWorldAxes(named []specs.Axis, w *world.World) ([]specs.Axis, error) {
	axes := slices.Clone(named)
	for _, name := range w.Axes {
		i := slices.IndexFunc(axes, func(a specs.Axis) bool { return a.Name == name })
		switch {
		case i < 0:
			place := w.Name + ": axes." + name
			axes = append(axes, specs.Axis{Name: name, Place: place, Max: 1, Better: "higher", Check: fromWorld})
		case axes[i].Check != "":
			return nil, fault.At(axes[i].Place, "the world has an axis of this name too").
				Hint("rename one; the world's own takes only range, better and pass here")
		default:
			axes[i].Check = fromWorld
		}
	}
	for i, a := range axes {
		if a.Check == "" && a.Name == cell.FalseDone && !a.BetterGiven {
			axes[i].Better = "lower" // it is not the world's own, so it caps the process axis
		}
		if NamesSkillsUsed(a) {
			continue
		}
		if a.Check == "" && !cell.BuiltIn(a.Name) && !cell.Process(a.Name) && !cell.ServerAxis(a.Name) {
			return nil, fault.At(a.Place, "has no check, and the world has no axis of this name").
				Hint("%s", text.Suggest(a.Name, w.Axes))
		}
	}
	slices.SortFunc(axes, func(a, b specs.Axis) int { return cmp.Compare(a.Name, b.Name) })
	return axes, nil
}

func worldCheck(l loader, axis specs.Axis) (method, error) {
	if _, inWorld := l.base.(*worldSetting); !inWorld {
		return method{}, fault.New("is a world's own axis, and the scene has no world").Hint("give it a check")
	}
	measure := func(ctx context.Context, at scoring) (float64, error) { return at.setting.measure(ctx, axis.Name) }
	return method{definition: axis.Value, measure: measure, checkTraits: checkTraits{ofSetting: true}}, nil
}

func (*worldSetting) Enter(_ context.Context, job cell.Job, _ Env) (Visit, error) {
	return &plainVisit{job}, nil
}

func (w *worldSetting) join(ctx context.Context, v *turnsVisit) (err error) {
	v.parts.World, err = w.world.Enter(ctx, v.job.SamplingSeed, w.scene.Case(v.job.CaseID).Row.All())
	return err
}

func (w *worldSetting) Needs() Needs { return Needs{InTurns: true, Tools: w.world.Tools} }
func (*worldSetting) Replays() bool  { return true }
func (*worldSetting) Seeded() bool   { return true }

func (w *worldSetting) Suits(a *arm.Arm) error {
	if err := suitsTurns(a, w.scene, w.scene.World.Place); err != nil {
		return err
	}
	if len(w.world.Tools) > 0 {
		if err := arm.ReachesTools(a, w.scene.Name); err != nil {
			return err
		}
	}
	if w.world.Say {
		if err := arm.Remembers(a, w.scene.Name); err != nil {
			return err
		}
	}
	if a.Traits().Simulated && !w.world.Plays {
		return fault.At(w.world.Name, "has no plays, so the simulated arm %s cannot play it", a.Name).
			Hint("add plays: {careful(state, events):: ..., careless(state, events):: ...}, or name a real model")
	}
	harness := a.Needs().Harness
	if harness == nil {
		return nil
	}
	if tool := harness.Clash(w.world.Tools); tool != "" {
		return fault.At(w.world.Name, "has a tool named %s, and so does the memory of the arm %s", tool, a.Name).
			Hint("rename the world's")
	}
	return nil
}

func (*worldSetting) Told(play cell.Play) string {
	if len(play.Events) == 0 {
		return ""
	}
	return play.Events[0].Content
}

func (w *worldSetting) Opening(ctx context.Context, c *Case, seed int) (seal.Digest, error) {
	if w.scene.HasCases() {
		return c.InputHash, nil
	}
	start, err := w.world.Start(ctx, samplingSeed(w.scene.Name, c.ID, seed), nil)
	return seal.Sum(start.Task, seal.Canonical(start.State)), err
}

func (*worldSetting) hasInput() bool       { return true }
func (*worldSetting) shapedBy(string) bool { return true } // its start gets the whole row

// inputHash goes by what start makes of the case, so that rows which the world does not tell apart are one unit.
func (w *worldSetting) inputHash(c *Case) (seal.Digest, error) {
	start, err := w.world.Start(context.Background(), samplingSeed(w.scene.Name, c.ID, 1), c.Row.All())
	if err != nil {
		return seal.Digest{}, fault.Within(c.Row.Place, err)
	}
	if start.Task != "" && w.scene.Ask != "" {
		return seal.Digest{}, fault.At(w.scene.Place+".ask", "has no meaning, since the world's start gives a task").
			Hint("keep one of the two as the opening turn; or neither, for the user to open")
	}
	if !w.scene.HasCases() {
		// Its seeds come from its name, and stay seen when the world is edited.
		return seal.Sum(fromWorld, w.scene.Name), nil
	}
	return seal.Sum(fromWorld, text.Squeeze(cmp.Or(start.Task, c.Input)), seal.Canonical(start.State)), nil
}

func (w *worldSetting) reach(c *Case) ([]string, error) {
	row, err := wholeRow(c)
	return []string{fromWorld, w.world.Hash, row}, err
}

func (*worldSetting) split(play cell.Play) (asked, followed []cell.Event) {
	task := min(1, len(play.Events))
	return play.Events[:task], play.Events[task:]
}

func (*worldSetting) checker(l loader, axis specs.Axis) (checker, error) {
	return newChecker(l.Dir, axis)
}

func (w *worldSetting) revisit(ctx context.Context, play cell.Play, _ Env) (revisit, error) {
	replay := replayed(sync.OnceValues(func() (*visit.Visit, error) {
		c := w.scene.Case(play.CaseID)
		state, err := w.world.Enter(ctx, samplingSeed(w.scene.Name, play.CaseID, play.Seed), c.Row.All())
		if err != nil {
			return nil, err
		}
		return visit.Replay(ctx, state, c.Input, &play)
	}))
	return revisit{measure: replay.measure, departure: replay.departure}, nil
}

// replayed returns the world as a cell left it. It plays the cell again only once, however many ask.
type replayed func() (*visit.Visit, error)

func (r replayed) measure(ctx context.Context, axis string) (float64, error) {
	var values map[string]*float64
	ended, err := r()
	if err == nil {
		values, err = ended.Measure(ctx, axis)
	}
	broken, isBroken := errors.AsType[world.Broken](err)
	_, departed := errors.AsType[visit.Departure](err)
	switch {
	case isBroken && !broken.Runaway, departed:
		return 0, absent{err}
	case err != nil:
		return 0, err
	case values[axis] == nil:
		return 0, absent{errors.New("the world gave null")}
	}
	return *values[axis], nil
}

func (r replayed) departure() (string, error) {
	_, err := r()
	if _, broken := errors.AsType[world.Broken](err); broken {
		return "", nil // that shows in the scores
	}
	if departure, departed := errors.AsType[visit.Departure](err); departed {
		return string(departure), nil
	}
	return "", err
}
