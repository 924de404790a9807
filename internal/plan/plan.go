// Package plan is a spec with all that it names read, hashed and checked: the
// experiment as far as it can be known without a model.
package plan

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Plan is a loaded experiment.
type Plan struct {
	Spec *specs.Spec
	// Folders. A rehearsal, where every arm is simulated, keeps its ledger under Runs.
	Workshop, Runs, Ledger string

	Arms    []*arm.Arm // the incumbent first
	Pieces  map[*arm.Arm]*ceremony.Piece
	Sources map[*arm.Arm]*recorded.Source // of the arms that name a file of results
	Commits map[string]string             // by name, of the arms that have a ref
	// PartialRef is set when some of an arm with a ref had to be taken as it is today.
	PartialRef bool
	Scenes     []*scene.Scene
	Judge      *Judge         // nil without rubrics
	Axes       []verdict.Axis // the scenes' own, then the built-in ones
	// Warnings are notes that bear on a verdict, and so are stored with it too.
	Warnings []string
	Notes    []string
}

// Load reads the spec at path. out replaces the workshop's runs, if it is not empty.
func Load(path, out string) (*Plan, error) { return load(path, out, false) }

// LoadToFreeze is [Load], but goes without a ref or recorded results that do not
// exist yet. A lock holds no arm, and both rightly come after it.
func LoadToFreeze(path, out string) (*Plan, error) { return load(path, out, true) }

func load(path, out string, lenient bool) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	return of(spec, out, lenient)
}

// Of is [Load] for a spec that has been read.
func Of(spec *specs.Spec, out string) (*Plan, error) { return of(spec, out, false) }

func of(spec *specs.Spec, out string, lenient bool) (*Plan, error) {
	p, err := castOnly(spec, out, lenient)
	if err = errors.Join(err, p.loadScenes()); err != nil {
		return nil, err
	}
	compresses := slices.ContainsFunc(spec.Arms, func(a specs.Arm) bool { return a.Harness.Compress != nil })
	return p, errors.Join(p.suitsArms(), p.poolAxes(compresses), p.loadJudge())
}

// LoadArm reads one arm of a spec, and needs none of the other arms' or the scenes' files.
func LoadArm(path, name string) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, a := range spec.Arms {
		if names = append(names, a.Name); a.Name == name {
			spec.Arms = []specs.Arm{a}
			return castOnly(spec, "", false)
		}
	}
	return nil, fault.At(text.Path(spec.Path), "has no arm named %q", name).Hint("%s", text.Suggest(name, names))
}

// Arms is a spec's folders and arms, without its scenes.
func Arms(spec *specs.Spec, out string) (*Plan, error) { return castOnly(spec, out, false) }

// castOnly is a plan with its folders and arms.
func castOnly(spec *specs.Spec, out string, lenient bool) (*Plan, error) {
	p := &Plan{Spec: spec, Workshop: workshop.Find(filepath.Dir(spec.Path)), Pieces: map[*arm.Arm]*ceremony.Piece{}}
	p.Sources, p.Commits = map[*arm.Arm]*recorded.Source{}, map[string]string{}
	p.Runs, p.Ledger = filepath.Join(p.Workshop, workshop.Runs), filepath.Join(p.Workshop, workshop.Ledger)
	if out != "" {
		p.Runs = disk.Abs(out)
	}
	if err := ledger.Stray(p.Workshop, filepath.Dir(spec.Path), filepath.Dir(cmp.Or(spec.Gate.Path, spec.Path))); err != nil {
		return p, err
	}
	if err := p.resolveRefs(lenient); err != nil {
		return p, err
	}
	rehearsal := !slices.ContainsFunc(spec.Arms, func(a specs.Arm) bool {
		return a.Model == nil || a.Model.Care == nil || a.Piece != nil && a.Piece.Model != nil && a.Piece.Model.Care == nil
	})
	if rehearsal {
		p.Ledger = filepath.Join(p.Runs, workshop.Ledger)
	}
	return p, p.loadArms(rehearsal, lenient)
}

// MakeRuns creates the folder for runs. One that holds nothing else hides itself from git.
func (p *Plan) MakeRuns() error {
	entries, _ := os.ReadDir(p.Runs) // a kill may have left it made, and nothing in it whole
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !strings.HasSuffix(e.Name(), ".tmp") }) {
		return nil
	}
	return disk.Write(filepath.Join(p.Runs, ".gitignore"), []byte("*\n"))
}

// Candidates are the arms on trial.
func (p *Plan) Candidates() []*arm.Arm { return p.Arms[1:] }

// CandidateHashes are their identities.
func (p *Plan) CandidateHashes() []string {
	hashes := []string{}
	for _, a := range p.Candidates() {
		hashes = append(hashes, a.Hash)
	}
	return hashes
}

// Keys are the secrets of every model that the spec names.
func (p *Plan) Keys() provider.Keys {
	var models []*provider.Model
	add := func(m *specs.Model) {
		if m != nil {
			models = append(models, &provider.Model{Model: *m})
		}
	}
	for _, a := range p.Spec.Arms {
		if add(a.Model); a.Piece != nil {
			add(a.Piece.Model)
		}
		for _, m := range a.Harness.Embeddings() {
			add(m)
		}
	}
	if add(p.Spec.Judge); p.Spec.Improve != nil {
		add(p.Spec.Improve.Proposer)
	}
	return provider.KeysOf(models)
}

// Standard is the scenes, seeds and judge, as a lock holds them.
func (p *Plan) Standard() gates.Standard {
	std := gates.Standard{Scenes: map[string]map[string]string{}, Seeds: spellSeeds(p.Spec.Seeds)}
	for _, s := range p.Scenes {
		parts := map[string]string{"ask": s.Hashes.Ask, "cases": s.Hashes.Cases, "axes": s.Hashes.Axes, "world": s.Hashes.World, "workdir": s.Hashes.Workdir}
		maps.DeleteFunc(parts, func(_, hash string) bool { return hash == "" })
		std.Scenes[s.Name] = parts
	}
	if p.Judge != nil && !p.Judge.Own {
		std.Judge = p.Judge.Hash
	}
	return std
}

// ID names the run of this plan under a lock, or under none.
func (p *Plan) ID(lock string) string {
	std := p.Standard()
	return seal.Hash(p.Arms[0].Hash, seal.Hash(slices.Sorted(slices.Values(p.CandidateHashes()))...), std.ScenesHash(), std.Seeds, lock)[:12]
}

// AsPilot turns the plan into its pilot: the incumbent alone, on seeds that no
// spec can name. With a count of 0 it has as many as the spec, and at least two.
func (p *Plan) AsPilot(count int) error {
	const firstSeed = 2_000_000_001
	if p.Arms[0].Recorded() {
		return fault.At(p.Arms[0].Spec.Place, "is recorded, so it cannot be played on a pilot's own seeds").Hint("freeze a gate with no pilot; freeze names a threshold that would do")
	}
	spec, cases := *p.Spec, 0
	spec.Name, spec.Arms, spec.Seeds = spec.Name+"-pilot", spec.Arms[:1], nil
	for i := range min(cmp.Or(count, max(2, len(p.Spec.Seeds))), limit.Cells+1) {
		spec.Seeds = append(spec.Seeds, firstSeed+i)
	}
	for _, s := range p.Scenes {
		cases += len(s.Cases)
	}
	p.Spec, p.Arms = &spec, p.Arms[:1]
	return p.fits(cases)
}
