package plan

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// completed returns a copy of a spec, with the defaults of [specs.Load] for what a Go caller left out.
// It refuses the mistakes that the schema keeps out of a file, and that a run could not survive.
func completed(given *specs.Spec) (*specs.Spec, error) {
	if given == nil {
		return nil, fault.New("there is no spec").Hint("pass one from specs.Load")
	}
	spec := *given
	spec.Arms = slices.Clone(spec.Arms) // resolveRefs replaces some
	spec.Concurrency = cmp.Or(spec.Concurrency, 8)
	spec.Timeout = cmp.Or(spec.Timeout, 10*time.Minute)
	spec.Purpose.Kind = cmp.Or(spec.Purpose.Kind, "work")
	if len(spec.Seeds) == 0 {
		spec.Seeds = []int{1}
	}
	if len(spec.Arms) == 0 {
		return nil, fault.At(placeOf(&spec), "has no arms").Hint("add one named %s", specs.Incumbent)
	}
	return &spec, errors.Join(checkValues(&spec), checkDistinct(&spec))
}

func checkValues(spec *specs.Spec) error {
	place := placeOf(spec)
	if spec.Concurrency < 0 || spec.Timeout < 0 {
		return fault.At(place, "has a concurrency or a timeout below 0").Hint("leave it at 0 for the default")
	}
	if spec.Name != "" && filepath.Base(spec.Name) != spec.Name {
		return fault.At(place, "has the name %q, which is a path", spec.Name).Hint("give it a plain name")
	}
	for _, a := range spec.Arms {
		if a.Piece != nil && a.Piece.Corpus.Path != "" && a.Piece.Model == nil {
			return fault.At(place, "the piece of the arm %s has a corpus and no model", a.Name).
				Hint("name the model that writes the piece")
		}
	}
	for _, s := range spec.Scenes {
		if s.Cases != nil && (s.Cases.Skip < 0 || s.Cases.Limit < 0) {
			return fault.At(place, "the scene %s has a skip or a limit below 0", s.Name).Hint("leave it at 0 for none")
		}
	}
	for _, s := range spec.Setpoints {
		if len(s.Argv) == 0 {
			return fault.At(place, "the setpoint %s names no program", s.Name).Hint("give it a command")
		}
	}
	return nil
}

// checkDistinct refuses what would give two cells one key, and so count one result twice.
func checkDistinct(spec *specs.Spec) error {
	place := placeOf(spec)
	all := []error{
		distinct(place, "arm", spec.Arms, func(a specs.Arm) string { return a.Name }),
		distinct(place, "scene", spec.Scenes, func(s specs.Scene) string { return s.Name }),
		distinct(place, "seed", spec.Seeds, func(seed int) int { return seed }),
	}
	for _, s := range spec.Scenes {
		all = append(all, distinct(place, "axis", s.Axes, func(a specs.Axis) string { return a.Name }))
	}
	return errors.Join(all...)
}

func distinct[T any, Name cmp.Ordered](place, what string, items []T, nameOf func(T) Name) error {
	names := make([]Name, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return fault.At(place, "has the %s %v twice", what, names[i]).Hint("keep one, or make them differ")
		}
	}
	return nil
}

// placeOf names a spec, which has no path if it was built in Go.
func placeOf(spec *specs.Spec) string {
	if spec.Path == "" {
		return "the spec"
	}
	return text.Path(spec.Path)
}
