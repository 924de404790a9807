// Package arm identifies the versions of an agent, and plays them.
//
// Each kind of arm has a file of its own, and kind.go lists them. Other packages
// go by an arm's [Traits] and [Needs], and never ask which kind it is.
package arm

import (
	"cmp"
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// An Arm is one version of the agent under test. It is not written again once it is loaded.
type Arm struct {
	Name string
	// Hash is its identity: all that shapes its behaviour, and not its name.
	Hash string
	// Frame is the same, but for its system text or piece.
	Frame string
	// System is its system text. A piece's text comes by [Arm.WithSystem], once the seal is checked.
	System string
	Spec   specs.Arm
	Piece  *ceremony.Piece // nil without one
	Kind   Kind
	// Servers give it tools of its own, in every scene.
	Servers []*mcp.Server
	// Skills are in order of name.
	Skills []*skill.Skill
	// HiddenSkills are the folders among its files that its sandbox hides, as other arms' skills.
	// They shape its plays. They are no part of the hash, which must be the same when it is loaded alone.
	HiddenSkills []string
	// DoneCheck is the hash of what counts its false_done. It is empty without a done_check.
	DoneCheck string
	// Commit is the one that its ref named, or empty. It is no part of the hash.
	Commit string

	twin int // which of the spec's arms with this hash it is, from 1
}

// Load reads an arm's files, and contacts nothing.
func Load(spec specs.Arm, given Given) (*Arm, error) {
	definition, defined := definitionOf(spec)
	if !defined {
		return nil, fault.At(spec.Place, "the arm %q is of no kind", spec.Name).
			Hint("give it a model, a command or recorded results")
	}
	a := &Arm{Name: spec.Name, Spec: spec, Piece: given.Piece, Commit: given.Commit, twin: 1}
	var err error
	if spec.System.Path != "" {
		a.System, err = text.Read(spec.System.Path, limit.Text)
		if err != nil {
			return nil, fault.Within(spec.System.Place, err)
		}
	}
	a.Skills, err = loadSkills(spec)
	if err != nil {
		return nil, err
	}
	given.skills = a.Skills
	a.Kind, err = definition.load(spec, given)
	if err != nil {
		return nil, err
	}
	if err := confineChecks(a, given); err != nil {
		return nil, err
	}
	a.Servers, err = loadServers(spec, given)
	if err != nil {
		return nil, err
	}

	pieceHash := ""
	if a.Piece != nil {
		pieceHash = a.Piece.Hash()
	}
	identity := slices.Concat(a.Kind.Identity(), skillsIdentity(a.Skills))
	if a.Servers != nil {
		identity = append(identity, "mcp", mcp.HashOf(a.Servers))
	}
	if spec.Version != "" {
		identity = append(identity, "version", spec.Version)
	}
	a.Frame = seal.Hash(identity...)
	a.Hash = seal.Hash(append([]string{a.System, pieceHash}, identity...)...)
	for _, earlier := range given.Earlier {
		if earlier.Hash == a.Hash {
			a.twin++
		}
	}
	return a, nil
}

// Traits are those of its kind, as far as its MCP servers and its harness's programs leave them.
func (a *Arm) Traits() Traits {
	traits := withChecks(a.Kind.Traits(), a.Spec.Harness)
	if a.Servers != nil {
		return withServers(traits)
	}
	return traits
}

// Needs are those of its kind.
func (a *Arm) Needs() Needs { return a.Kind.Needs() }

// HasUnlisted reports whether playing the arm may read files that nobody listed.
// That is true of every opaque arm but one whose results were there before the run.
func (a *Arm) HasUnlisted() bool {
	traits := a.Traits()
	return traits.Opaque && (!traits.Recorded || traits.MakesOwnCalls)
}

// Pinned is the commit from which the arm's unlisted files come. It is empty if they are today's, or there are none.
// Two arms with one hash are the same only if this is too.
func (a *Arm) Pinned() string {
	if !a.HasUnlisted() {
		return ""
	}
	return a.Commit
}

// Unversioned reports whether the arm may have changed since an earlier run, with nothing to show it.
func (a *Arm) Unversioned() bool { return a.HasUnlisted() && a.Spec.Version == "" }

// Candidate reports whether the arm is on trial.
func (a *Arm) Candidate() bool { return a.Name != specs.Incumbent }

// Renamed returns a copy of the arm under another name.
func (a *Arm) Renamed(name string) *Arm {
	renamed := *a
	renamed.Name = name
	renamed.Spec.Name = name
	return &renamed
}

// WithSystem returns a copy of the arm that is told this text, which is its piece's. The hash stays as it is.
func (a *Arm) WithSystem(text string) *Arm {
	told := *a
	told.System = text
	return &told
}

// Preamble is what the arm is told before every cell.
func (a *Arm) Preamble() []chat.Message {
	if kind, ok := a.Kind.(Conversational); ok {
		return preamble(a.System, kind.Examples())
	}
	return preamble(a.System, nil)
}

func preamble(system string, examples []chat.Message) (messages []chat.Message) {
	if system != "" {
		messages = append(messages, chat.Message{Role: chat.System, Content: system})
	}
	return append(messages, examples...)
}

// Ready says what this machine lacks to play the arm, without playing it.
// workdirs has each scene's, or "" for a scene without one.
func (a *Arm) Ready(workdirs []string) error {
	for _, server := range a.Servers {
		if err := server.Ready(); err != nil {
			return err
		}
	}
	needs := a.Needs()
	if needs.Model != nil {
		if err := needs.Model.Ready(); err != nil {
			return err
		}
	}
	if needs.Harness != nil {
		if err := cmp.Or(needs.Harness.Ready(), needs.Harness.Checkers.Ready(workdirs)); err != nil {
			return err
		}
	}
	if needs.Service != nil {
		return needs.Service.Ready()
	}
	if needs.Program == nil {
		return nil
	}
	if kind, ok := a.Kind.(interface{ sandboxReady() error }); ok {
		if err := kind.sandboxReady(); err != nil {
			return err
		}
	}
	// The program may lie in the workdirs, if every scene has one.
	program := needs.Program
	lacksProgram := func(dir string) bool { return dir == "" || program.Env.Runnable(dir, program.Anywhere) != nil }
	err := program.Env.Runnable(program.Dir, program.Argv)
	if err != nil && slices.ContainsFunc(workdirs, lacksProgram) {
		return fault.Within(a.Spec.Place, err)
	}
	return nil
}

// Open returns the arm's player. It may launch a server, or run a benchmark and fail with [Shown].
func (a *Arm) Open(ctx context.Context, env Env) (cell.Player, error) {
	env.name = a.Name
	env.hash = a.Hash
	env.system = a.System
	env.twin = a.twin
	env.takesTools = holdsMCPURL(a.Spec)
	env.Tools = env.Tools || a.Servers != nil
	player, err := a.Kind.Open(ctx, env)
	if parts := a.Needs().Harness; err == nil && parts != nil {
		player = parts.Checkers.Around(player)
	}
	if err == nil && a.Spec.Price != nil {
		player = priced{player, a.Rates()}
	}
	if err == nil {
		player = withLoadsMarked(a, player)
	}
	return player, err
}

// opening is the events before the arm's first word. The system text and the
// examples are the same in every cell, so they are stored once, with the arm.
func opening(job cell.Job, input string) []cell.Event {
	return append(cell.EarlierEvents(job.History), cell.Event{Role: chat.User, Type: cell.Message, Content: input})
}
