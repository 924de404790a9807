// Package plan is a spec with all that it names read, hashed and checked: the
// experiment as far as it can be known without a model.
package plan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Plan is a loaded experiment.
type Plan struct {
	Spec *specs.Spec
	// Folders. A rehearsal, where every arm is simulated, keeps its ledger under Runs.
	Workshop, Runs, Ledger string

	Arms    []*arm.Arm        // the incumbent first
	Commits map[string]string // by name, of the arms that have a ref
	// PartialRef is set when some of an arm with a ref had to be taken as it is today.
	PartialRef bool
	NotAtRef   []SpecNotAtRef
	// FilesDiffer says, by arm, whether its program's files are known to differ from the incumbent's.
	// It is nil for a stored run.
	FilesDiffer []bool
	// Sandboxed is set when an arm or an MCP server has a sandbox, and so every check in a workdir has one.
	Sandboxed bool

	Scenes []*scene.Scene
	// Added are the cases that the lock of a running test does not have. See [SetAsideAdded].
	Added map[*scene.Case]bool
	Judge *Judge         // nil without rubrics
	Axes  []verdict.Axis // the scenes' own, then the built-in ones
	// ShuffleArms is set when a rule is about an axis that a warm cache helps, so the order of the arms bears on it.
	ShuffleArms bool
	// Warnings are notes that bear on a verdict, and so are stored with it too.
	Warnings []string
	// Misread is set for a stored run whose scenes an earlier version read otherwise, and says what to do.
	Misread string
	Notes   []string

	copies map[string]*git.Copy // by commit
	// earlier are the specs as they were at the arms' refs.
	earlier []*specs.Spec
}

// MakeRuns creates the folder for runs. One that holds nothing else hides itself from git.
func (p *Plan) MakeRuns() error {
	entries, _ := os.ReadDir(p.Runs) // a kill may have left it made, and nothing in it whole
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !strings.HasSuffix(e.Name(), ".tmp") }) {
		return nil
	}
	return disk.Write(filepath.Join(p.Runs, ".gitignore"), []byte("*\n"))
}

// IsRehearsal reports whether every arm of a plan is simulated, so that its ledger lies among its runs.
func IsRehearsal(p *Plan) bool { return filepath.Dir(p.Ledger) == p.Runs }

// Keys are the secrets of every model and server that the spec names.
func (p *Plan) Keys() provider.Keys {
	named := []*specs.Model{}
	// These are the spec's arms, since a stored run's arms do not know their models.
	for _, a := range p.Spec.Arms {
		named = append(named, arm.Models(a)...)
		named = append(named, mcp.KeyHolders(a.MCP)...)
		if a.Piece != nil {
			named = append(named, a.Piece.Model)
		}
	}
	for _, s := range p.Spec.Scenes {
		named = append(named, mcp.KeyHolders(s.MCP)...)
		if s.Conversation != nil {
			named = append(named, s.Conversation.Model)
		}
	}
	named = append(named, p.Spec.Judge)
	if p.Spec.Improve != nil {
		named = append(named, p.Spec.Improve.Proposer)
	}
	var models []*provider.Model
	for _, m := range named {
		if m != nil {
			models = append(models, &provider.Model{Model: *m})
		}
	}
	return provider.KeysOf(models)
}

// Standard is the scenes, seeds and judge, as a lock holds them.
func (p *Plan) Standard() gates.Standard {
	std := gates.Standard{Scenes: map[string]map[string]string{}, Seeds: spellSeeds(p.Spec.Seeds)}
	for _, s := range p.Scenes {
		std.Scenes[s.Name] = s.Hashes.Parts()
	}
	if p.Judge != nil && !p.Judge.Own {
		std.Judge = p.Judge.Hash
	}
	return std
}

// ID names the run of this plan under a lock, or under none.
func (p *Plan) ID(lock string) string {
	std := p.Standard()
	candidates := seal.Hash(slices.Sorted(slices.Values(p.CandidateHashes()))...)
	return seal.Hash(p.Arms[0].Hash, candidates, std.ScenesHash(), std.Seeds, lock)[:12]
}

// AsPilot turns the plan into its pilot: the incumbent alone, on seeds that no
// spec can name. With a count of 0 it has as many as the spec, and at least two.
func (p *Plan) AsPilot(count int) error {
	const firstSeed = 2_000_000_001
	if p.Arms[0].Traits().Recorded {
		return fault.At(p.Arms[0].Spec.Place, "is recorded, so it cannot be played on a pilot's own seeds").
			Hint("freeze a gate with no pilot; freeze names a threshold that would do")
	}
	if count == 0 {
		count = max(2, len(p.Spec.Seeds))
	}
	spec := *p.Spec
	spec.Name += "-pilot"
	spec.Arms = spec.Arms[:1]
	spec.Seeds = nil
	// One seed past the limit is enough for the grid to be refused.
	for i := range min(count, limit.Cells+1) {
		spec.Seeds = append(spec.Seeds, firstSeed+i)
	}
	p.Spec = &spec
	p.Arms = p.Arms[:1]
	return p.checkSize()
}
