// Package plan is a spec with all that it names read, hashed and checked: the
// experiment as far as it can be known without a model.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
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

	Arms   []*arm.Arm // the incumbent first
	Pieces map[*arm.Arm]*ceremony.Piece
	Scenes []*scene.Scene
	Axes   []verdict.Axis // the scenes' own, then the built-in ones
	Notes  []string
}

// Load reads the spec at path. out replaces the workshop's runs, if it is not empty.
func Load(path, out string) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	p := &Plan{Spec: spec, Workshop: workshop.Find(filepath.Dir(spec.Path)), Pieces: map[*arm.Arm]*ceremony.Piece{}}
	p.Runs, p.Ledger = filepath.Join(p.Workshop, workshop.Runs), filepath.Join(p.Workshop, workshop.Ledger)
	if out != "" {
		p.Runs = disk.Abs(out)
	}
	rehearsal := !slices.ContainsFunc(spec.Arms, func(a specs.Arm) bool {
		return a.Model == nil || a.Model.Care == nil || a.Piece != nil && a.Piece.Model != nil && a.Piece.Model.Care == nil
	})
	if rehearsal {
		p.Ledger = filepath.Join(p.Runs, workshop.Ledger)
	}
	if err := errors.Join(p.loadArms(rehearsal), p.loadScenes()); err != nil {
		return nil, err
	}
	return p, p.poolAxes()
}

func (p *Plan) loadArms(rehearsal bool) error {
	for _, spec := range p.Spec.Arms {
		piece, err := p.loadPiece(spec, rehearsal)
		if err != nil {
			return err
		}
		known := ""
		if piece != nil {
			known = piece.Hash()
		}
		a, err := arm.Load(spec, filepath.Dir(p.Spec.Path), known)
		if err != nil {
			return err
		}
		if seal.HasHeader(a.System) {
			p.Notes = append(p.Notes, fmt.Sprintf("arm %s: its system file is a piece, and is sent with its header; did you mean piece: file?", a.Name))
		}
		if twin := slices.IndexFunc(p.Arms, func(b *arm.Arm) bool { return b.Hash == a.Hash }); twin >= 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("the arms %s and %s are the same in all but name", p.Arms[twin].Name, a.Name))
		}
		if p.Arms = append(p.Arms, a); piece != nil {
			p.Pieces[a] = piece
		}
	}
	return p.keepIdentitiesOut()
}

func (p *Plan) loadPiece(spec specs.Arm, rehearsal bool) (*ceremony.Piece, error) {
	if spec.Piece == nil {
		return nil, nil
	}
	piece, err := ceremony.Load(*spec.Piece)
	if err != nil || piece.Corpus == nil {
		return piece, err
	}
	if rehearsal && piece.Due() {
		piece.Path = filepath.Join(p.Runs, "pieces", piece.Hash()[:12], filepath.Base(piece.Path))
	}
	if skipped := piece.Corpus.Unmeasured; len(skipped) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("arm %s: skipped as unmeasured, with their questions: %s", spec.Name, text.List(skipped, 10)))
	}
	return piece, nil
}

func (p *Plan) keepIdentitiesOut() error {
	for _, a := range p.Arms {
		identity := a.System
		if own := p.Pieces[a]; own != nil {
			identity = own.Bare()
		}
		for holder, piece := range p.Pieces {
			// A model may well quote a tale, so a piece is not looked for in its own corpus.
			if holder != a && piece.Due() {
				if err := piece.Exclude(identity, a.Name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (p *Plan) loadScenes() error {
	cases := 0
	for _, spec := range p.Spec.Scenes {
		s, err := scene.Load(spec, p.Workshop)
		if err != nil {
			return err
		}
		p.Scenes, p.Notes, cases = append(p.Scenes, s), append(p.Notes, s.Notes...), cases+len(s.Cases)
	}
	return p.fits(cases)
}

func (p *Plan) fits(cases int) error {
	arms, seeds := len(p.Spec.Arms), len(p.Spec.Seeds)
	if cells := float64(arms) * float64(cases) * float64(seeds); cells > limit.Cells {
		return fault.At(text.Path(p.Spec.Path), "%s, %s and %s make %.0f cells, and the limit is %d",
			text.Count(arms, "arm"), text.Count(cases, "case"), text.Count(seeds, "seed"), cells, limit.Cells).
			Hint("use fewer seeds, or fewer cases with cases: {file: ..., limit: N}")
	}
	return nil
}

// poolAxes joins the axes of one name, which must mean the same in every scene.
func (p *Plan) poolAxes() error {
	builtIn := []verdict.Axis{{Name: cell.Tokens, Epsilon: 1}, {Name: cell.Cost, Epsilon: 1e-6}, {Name: cell.Seconds, Epsilon: 1e-3}}
	first := map[string]specs.Axis{}
	for _, s := range p.Scenes {
		for _, a := range s.Axes {
			if earlier, ok := first[a.Name]; !ok {
				first[a.Name] = a
			} else if earlier.Min != a.Min || earlier.Max != a.Max || earlier.Better != a.Better {
				return fault.At(a.Place, "has another range or better than %s", earlier.Place).
					Hint("axes of one name are pooled across scenes; make them agree, or rename one")
			}
			axis := verdict.Axis{
				Name: a.Name, Kind: cell.Counted, Better: a.Better, Min: a.Min, Max: a.Max,
				Binary: a.Check != "" && a.Check != "jsonnet" && a.Check != "reported",
			}
			named := func(b verdict.Axis) bool { return b.Name == a.Name }
			if i := slices.IndexFunc(builtIn, named); i >= 0 {
				builtIn[i] = axis
			} else if i := slices.IndexFunc(p.Axes, named); i >= 0 {
				p.Axes[i].Binary = p.Axes[i].Binary && axis.Binary
			} else {
				p.Axes = append(p.Axes, axis)
			}
		}
	}
	for _, axis := range builtIn {
		axis.Kind, axis.Better = cell.Counted, "lower"
		p.Axes = append(p.Axes, axis)
	}
	return nil
}

// MakeRuns creates the folder for runs. One that it makes hides itself from git.
func (p *Plan) MakeRuns() error {
	if disk.Exists(p.Runs) {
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
	for _, a := range p.Arms {
		if a.Model != nil {
			models = append(models, a.Model)
		}
		if piece := p.Pieces[a]; piece != nil && piece.Model != nil {
			models = append(models, piece.Model)
		}
	}
	return provider.KeysOf(models)
}

// Standard is the scenes and seeds, as a lock holds them.
func (p *Plan) Standard() gates.Standard {
	std := gates.Standard{Scenes: map[string]map[string]string{}, Seeds: spellSeeds(p.Spec.Seeds)}
	for _, s := range p.Scenes {
		std.Scenes[s.Name] = map[string]string{"ask": s.Hashes.Ask, "cases": s.Hashes.Cases, "axes": s.Hashes.Axes}
	}
	return std
}

// spellSeeds gives "1-5,9".
func spellSeeds(seeds []int) string {
	var runs []string
	for i := 0; i < len(seeds); i++ {
		run := strconv.Itoa(seeds[i])
		from := i
		for i+1 < len(seeds) && seeds[i+1] == seeds[i]+1 {
			i++
		}
		if i > from {
			run += "-" + strconv.Itoa(seeds[i])
		}
		runs = append(runs, run)
	}
	return strings.Join(runs, ",")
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
