package arm

import (
	"context"
	"iter"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/specs"
)

// kinds is every kind of arm. A new one is a file, a line here and a field of #Arm in the schema.
var kinds = []definition{
	modelArm,
	throughArm,
	commandArm,
	httpArm,
	produceArm,
	recordedArm,
}

// A definition is what is known of a kind before an arm of it is loaded.
type definition struct {
	// matches reports whether an arm is of this kind.
	matches func(specs.Arm) bool
	// load reads the arm's files, and contacts nothing.
	load func(specs.Arm, Given) (Kind, error)
	// models are those that the arm names. It is nil for a kind that names none.
	models func(specs.Arm) []*specs.Model
	// stored are the traits behind each name that the kind leaves in a journal.
	// Every arm of the kind has at least those of the first.
	stored []Traits
}

// A Kind is the part of an arm that depends on how it is played.
// Copies of an arm share it, so it gets the arm's name and system text only from [Env].
type Kind interface {
	// Identity is all that shapes the arm, but for its system text or piece.
	Identity() []string
	Traits() Traits
	Needs() Needs
	// Open makes the arm ready to play, which may launch a server or run a benchmark.
	Open(context.Context, Env) (cell.Player, error)
}

// Traits are what other packages may ask of an arm, in place of its kind.
type Traits struct {
	// Name is the kind as a journal stores it.
	Name string

	GivesUsage  bool // its plays can say what they took, in tokens and dollars
	GivesEvents bool // its plays can show their steps
	GivesScores bool // its plays can hold scores of its own
	GivesKept   bool // its plays can say how much of the conversation its model was sent
	GivesCalls  bool // its plays show every call to its model
	UsesTools   bool // masterwork gives it tools in its requests, so it needs no {{mcp_url}}

	// HasServers is set when the arm has MCP servers of its own.
	HasServers bool

	// TakesHarness is set when the arm's spec may have a harness.
	TakesHarness bool

	// Proxied is set when a program of the user's makes the calls, and a proxy sees them.
	Proxied bool

	// Opaque is set when masterwork cannot see all that shapes the arm.
	Opaque bool
	// Recorded is set when the arm is played elsewhere, and only its results are read here.
	Recorded bool
	// MakesOwnCalls is set when opening the arm runs a benchmark, whose spending masterwork cannot see.
	MakesOwnCalls bool
	// Simulated is set when the stand-in model plays the arm.
	Simulated bool
	// Instant is set when a play takes no time of its own, and so needs no timeout.
	Instant bool
}

// Needs are what an arm uses on the machine that plays it. Each is nil if the arm has none.
type Needs struct {
	Model   *provider.Model  // the model that answers
	Harness *harness.Harness // around that model, with any models of its own
	Program *proc.Program
	Service *provider.Service
}

// Given is what loading an arm takes beside its spec.
type Given struct {
	Piece *ceremony.Piece
	// Commit is the one that the arm's ref named, or empty.
	Commit string
	// Earlier are the arms before it in the spec.
	Earlier []*Arm
	// Expected is nil when the scenes were not loaded.
	Expected *Expected
	// Lenient goes without recorded results that do not exist yet.
	Lenient bool
	// Hidden gives what the arm's sandbox must not show.
	// It is called only for an arm that has one, or whose harness has a program. It may be nil.
	Hidden func() sandbox.Hidden
	// Unseen gives the files that are left out of the hash of an arm with a sandbox. It may be nil.
	Unseen func() []string
	// ScenesConfine is set when arms work in some scene's workdir through a server that has a sandbox.
	ScenesConfine bool
	// Note hears what the user should know of the arm's files.
	Note func(string)

	// [Load] fills in the rest.
	skills []*skill.Skill
}

// Expected is what the scenes will ask of every arm.
type Expected struct {
	Cases    iter.Seq2[string, string] // each as its scene's name and its id
	Seeds    []int
	Reported []string // the axes that take an arm's own score
}

// Env is what a run lends to an arm that is being opened.
type Env struct {
	Pool *provider.Pool
	// Tools is set when some scene has tools.
	Tools bool
	// RunDir is the run's folder, and MakeRuns creates the folder that holds it.
	RunDir   string
	MakeRuns func() error
	// Started is set when the run has a journal already.
	Started bool
	// Say hears of the slow steps.
	Say func(string)

	// [Arm.Open] fills in the rest.
	name, hash, system string
	twin               int
	takesTools         bool // the arm holds {{mcp_url}}
}

func definitionOf(spec specs.Arm) (definition, bool) {
	for _, d := range kinds {
		if d.matches(spec) {
			return d, true
		}
	}
	return definition{}, false
}

// Defined reports whether a spec gives an arm a kind, and not only a ref.
func Defined(spec specs.Arm) bool {
	_, defined := definitionOf(spec)
	return defined
}

// Models returns those that an arm names, but for its piece's. It reads no file.
func Models(spec specs.Arm) []*specs.Model {
	d, _ := definitionOf(spec)
	if d.models == nil {
		return nil
	}
	return d.models(spec)
}

// TraitsOf returns the traits that every arm of a spec's kind has. It reads no file.
func TraitsOf(spec specs.Arm) Traits {
	d, defined := definitionOf(spec)
	if !defined {
		return Traits{Opaque: true}
	}
	traits := withChecks(d.stored[0], spec.Harness)
	if spec.MCP != nil {
		return withServers(traits)
	}
	return traits
}
