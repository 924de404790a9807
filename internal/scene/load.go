package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A loader fills in a scene.
type loader struct {
	*Scene
	root string            // the workshop
	uses map[string]string // from each column that a case must have to the place that names it
	// toShow is set by [LoadToShow].
	toShow bool
}

// Load reads a scene's cases and prepares its checks. root is the workshop.
// A case that a check cannot score is no error here: see [Scene.Unfit].
func Load(spec specs.Scene, root string) (*Scene, error) {
	return LoadKnowing(spec, root, KnownImages{})
}

// LoadKnowing is [Load] for the scene of a stored run.
func LoadKnowing(spec specs.Scene, root string, known KnownImages) (*Scene, error) {
	return loadScene(spec, root, known, false)
}

// LoadToShow is [LoadKnowing] for a scene that is only read by people. It is quicker, as it leaves out the notes
// on its cases, and their fingerprints until [WithPrints] is asked.
func LoadToShow(spec specs.Scene, root string, known KnownImages) (*Scene, error) {
	return loadScene(spec, root, known, true)
}

func loadScene(spec specs.Scene, root string, known KnownImages, toShow bool) (*Scene, error) {
	s := &Scene{Scene: spec, ask: parseTemplate(spec.Ask), images: newImageFinder(spec.Dir, spec.Cases, known)}
	l := loader{Scene: s, root: root, uses: map[string]string{}, toShow: toShow}
	s.Hashes.Ask = seal.Hash(spec.Ask, spec.History)
	l.loadChoices()
	l.use(spec.Place+".ask", s.ask.columns...)
	if spec.History != "" {
		l.use(spec.Place+".history", spec.History)
	}

	steps := []func() error{
		l.loadSetting, l.vetServerAxes, l.settleSkillsUsed,
		l.loadChecks, l.useImages, l.loadCases, l.vetChoices, l.vetCases,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (l loader) use(place string, columns ...string) {
	for _, column := range columns {
		l.uses[column] = place
	}
}

func (l loader) note(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

func (l loader) loadSetting() (err error) {
	first := slices.IndexFunc(settings, func(d settingDefinition) bool { return d.matches(l.Scene.Scene) })
	l.Hashes.Setting = map[string]string{}
	l.base, err = settings[first].load(l)
	l.Setting = l.base
	for _, addition := range additions {
		if err == nil && addition.matches(l.Scene.Scene) {
			l.Setting, err = addition.load(l)
		}
	}
	return err
}

func (l loader) loadChecks() error {
	var hashes []string
	for _, axis := range l.Axes {
		c, err := newCheck(l, axis)
		if err != nil {
			return fault.Within(axis.Place, err)
		}
		hashes = append(hashes, c.hash())
		l.use(axis.Place, c.columns...)
		if axis.Check != "" { // without one, the axis only caps a built-in one
			l.checks = append(l.checks, c)
		}
	}
	l.Hashes.Axes = seal.Hash(hashes...)
	return nil
}

// vetCases finds the first case that each check cannot score.
func (l loader) vetCases() error {
	for _, c := range l.checks {
		if c.settle != nil {
			if err := c.settle(l.Cases); err != nil {
				return err
			}
		}
		if c.vet == nil {
			continue
		}
		if n := slices.IndexFunc(l.Cases, func(of *Case) bool { return c.vet(of.Row) != nil }); n >= 0 {
			c.hasUnfit = true
			l.Unfit = cmp.Or(l.Unfit, c.vet(l.Cases[n].Row))
		}
	}
	return nil
}

// FirstUnfit refuses the first case of these scenes that a check could not score as it was meant to.
func FirstUnfit(scenes []*Scene) error {
	for _, s := range scenes {
		if s.Unfit != nil {
			return s.Unfit
		}
	}
	return nil
}
