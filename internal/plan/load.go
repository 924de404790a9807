package plan

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
)

// Load reads the spec at path. out replaces the workshop's runs, if it is not empty.
func Load(path, out string) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	return Of(spec, out)
}

// LoadToFreeze is [Load], but goes without a ref or recorded results that do not
// exist yet. A lock holds no arm, and both rightly come after it.
func LoadToFreeze(path, out string) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	l, err := newLoader(spec, out)
	if err != nil {
		return nil, err
	}
	l.lenient = true
	return l.load()
}

// Of is [Load] for a spec that has been read. It leaves that spec as it is: the plan has a copy.
func Of(spec *specs.Spec, out string) (*Plan, error) {
	l, err := newLoader(spec, out)
	if err != nil {
		return nil, err
	}
	return l.load()
}

// LoadArm reads one arm of a spec, and needs none of the other arms' or the scenes' files.
func LoadArm(path, name string) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, a := range spec.Arms {
		if a.Name == name {
			spec.Arms = []specs.Arm{a}
			return Arms(spec, "")
		}
		names = append(names, a.Name)
	}
	return nil, fault.At(text.Path(spec.Path), "has no arm named %q", name).Hint("%s", text.Suggest(name, names))
}

// Arms is a spec's folders and arms, without its scenes.
func Arms(spec *specs.Spec, out string) (*Plan, error) {
	l, err := newLoader(spec, out)
	if err != nil {
		return nil, err
	}
	if _, err := l.loadArms(nil); err != nil {
		return nil, err
	}
	return l.Plan, nil
}

// A loader fills in a plan.
type loader struct {
	*Plan
	lenient bool // see [LoadToFreeze]
	toShow  bool // see [LoadToShow]
	// storedImages are those that a stored run's header names. See [scene.KnownImages].
	storedImages       map[string]map[string]string
	trustsStoredImages bool
	// storedTools are those that it names for each scene.
	storedTools map[string][]chat.Tool
}

// newLoader starts a plan with its own copy of the spec, and its folders.
func newLoader(given *specs.Spec, out string) (loader, error) {
	spec, err := completed(given)
	if err != nil {
		return loader{}, err
	}
	if err := keepHalfOfSeeds(spec); err != nil {
		return loader{}, err
	}
	specDir := filepath.Dir(spec.Path)
	p := &Plan{Spec: spec, Workshop: workshop.Find(specDir), Commits: map[string]string{}}
	p.copies = map[string]*git.Copy{}
	p.Ledger = filepath.Join(p.Workshop, workshop.Ledger)
	p.Runs = filepath.Join(p.Workshop, workshop.Runs)
	if out != "" {
		p.Runs = disk.Abs(out)
	}
	gateDir := filepath.Dir(cmp.Or(spec.Gate.Path, spec.Path))
	return loader{Plan: p}, ledger.Stray(p.Workshop, specDir, gateDir)
}

// load reads the scenes first, because a recorded arm is matched with their cases.
func (l loader) load() (*Plan, error) {
	sceneErr := l.loadScenes()
	armNotes, armErr := l.loadArms(l.expected())
	if err := errors.Join(armErr, sceneErr); err != nil {
		return nil, err
	}
	confineScenes(l.Plan, hasSandbox(l.Spec))
	for _, s := range l.Scenes {
		l.Notes = append(l.Notes, s.Notes...)
	}
	l.Notes = append(l.Notes, armNotes...)
	l.warnOfSlips()
	warnOfExpiry(l.Plan)

	compresses := slices.ContainsFunc(l.Spec.Arms, func(a specs.Arm) bool { return a.Harness.Compress != nil })
	err := errors.Join(l.suitsArms(), l.poolAxes(compresses), l.loadJudge(), l.compareFiles())
	loadServerAxes(l.Plan)
	if err != nil {
		return l.Plan, err
	}
	countSkills(l.Plan, bearsOnSkills(l.Plan))
	return l.Plan, keepTestOutOfSkills(l.Plan)
}
