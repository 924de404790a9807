package scene

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/world"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// fromWorld is the check of a world's own axis.
const fromWorld = "world"

// loadWorld joins the world's axes to those that the scene names.
func (s *Scene) loadWorld(root string) (err error) {
	named := s.Scene.World
	if s.World, err = world.Load(root, named.Path); err != nil {
		return fault.Within(named.Place, err)
	}
	s.Axes = slices.Clone(s.Axes)
	for _, name := range s.World.Axes {
		switch i := slices.IndexFunc(s.Axes, func(a specs.Axis) bool { return a.Name == name }); {
		case i < 0:
			s.Axes = append(s.Axes, specs.Axis{Name: name, Place: s.World.Name + ": axes." + name, Max: 1, Better: "higher", Check: fromWorld})
		case s.Axes[i].Check != "":
			return fault.At(s.Axes[i].Place, "the world has an axis of this name too").Hint("rename one; the world's own takes only range and better here")
		default:
			s.Axes[i].Check = fromWorld
		}
	}
	for _, a := range s.Axes {
		if a.Check == "" && !cell.BuiltIn(a.Name) && !cell.Process(a.Name) {
			return fault.At(a.Place, "has no check, and the world has no axis of this name").Hint("%s", text.Suggest(a.Name, s.World.Axes))
		}
	}
	slices.SortFunc(s.Axes, func(a, b specs.Axis) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

// openingHash is a case's input in a world. It goes by what start makes of the
// case, so that rows which the world does not tell apart are one unit.
func (s *Scene) openingHash(c *Case) (seal.Digest, error) {
	o, err := s.World.Start(context.Background(), samplingSeed(s.Name, c.ID, 1), c.Row.All())
	if err != nil {
		return seal.Digest{}, fault.Within(c.Row.Place, err)
	}
	if !s.HasCases() {
		// Its seeds come from its name, and stay seen when the world is edited.
		return seal.Sum(fromWorld, s.Name), nil
	}
	return seal.Sum(fromWorld, text.Squeeze(o.Task), seal.Canonical(o.State)), nil
}

// Replay plays a cell through the world again.
func (s *Scene) Replay(ctx context.Context, play cell.Play) (*world.Visit, error) {
	return s.World.Replay(ctx, samplingSeed(s.Name, play.CaseID, play.Seed), s.Case(play.CaseID).Row.All(), play.Events)
}

func (s *Scene) replayOnce(ctx context.Context, play cell.Play) func() (*world.Visit, error) {
	return sync.OnceValues(func() (*world.Visit, error) { return s.Replay(ctx, play) })
}

// A sitting is one cell being scored. Its world is replayed once for all axes.
type sitting struct {
	cell.Play
	of     *Case
	replay func() (*world.Visit, error)
}

func (c *check) replayed(ctx context.Context, at sitting) (float64, error) {
	var values map[string]*float64
	visit, err := at.replay()
	if err == nil {
		values, err = visit.Measure(ctx, c.Name)
	}
	broken, isBroken := errors.AsType[world.Broken](err)
	_, departed := errors.AsType[world.Departure](err)
	switch {
	case isBroken && !broken.Runaway, departed:
		return 0, absent{err}
	case err != nil:
		return 0, err
	case values[c.Name] == nil:
		return 0, absent{errors.New("the world gave null")}
	}
	return *values[c.Name], nil
}
