package arm

import (
	"context"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/results"
)

// Stored is the arm of a stored run, with the traits of its stored kind. It cannot play.
func Stored(a results.Arm) *Arm {
	kind := storedKind{storedTraits(a.Kind)}
	return &Arm{
		Name: a.Name, Hash: a.Hash, Frame: a.Frame, DoneCheck: a.DoneCheck, Kind: kind,
		Skills: storedSkills(a.Skills),
	}
}

func storedTraits(name string) Traits {
	if kind, hasServers := strings.CutSuffix(name, withServersName); hasServers {
		return withServers(storedTraits(kind))
	}
	if traits, hasChecks := storedChecks(name); hasChecks {
		return traits
	}
	for _, d := range kinds {
		for _, traits := range d.stored {
			if traits.Name == name {
				return traits
			}
		}
	}
	return Traits{Name: name, Opaque: true} // a kind from a later masterwork
}

type storedKind struct{ traits Traits }

func (storedKind) Identity() []string { return nil }
func (k storedKind) Traits() Traits   { return k.traits }
func (storedKind) Needs() Needs       { return Needs{} }

func (storedKind) Open(_ context.Context, env Env) (cell.Player, error) {
	return nil, fault.New("the arm %s is from a stored run, so it cannot play", env.name).Hint("run its spec")
}
