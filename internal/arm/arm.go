// Package arm identifies the versions of an agent, and plays them.
package arm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// Kinds of arm.
const (
	ModelKind     = "model"
	CommandKind   = "command"
	ReportingKind = "reporting" // a command with output: "json"
	RecordedKind  = "recorded"
)

// An Arm is one version of the agent under test.
type Arm struct {
	Name string
	Kind string
	// Hash is its identity: all that shapes its behaviour, and not its name.
	Hash string
	// Frame is the same, but for its system text or piece.
	Frame string
	// System is its system text. For a piece it is set once the seal is checked.
	System string
	Model  *provider.Model // nil unless it is a model arm
	// Harness is nil likewise.
	Harness *harness.Harness
	Spec    specs.Arm

	examples []chat.Message
	program  *proc.Program // its command, or what produces its results
}

// Load reads an arm's files. piece and source are the hashes by which its piece
// and its recorded results are known, if it has them.
func Load(spec specs.Arm, piece, source string) (a *Arm, err error) {
	a = &Arm{Name: spec.Name, Kind: RecordedKind, Spec: spec}
	if spec.System.Path != "" {
		if a.System, err = text.Read(spec.System.Path, limit.Text); err != nil {
			return nil, fault.Within(spec.System.Place, err)
		}
	}
	var kind []string
	switch {
	case spec.Model != nil:
		a.Kind = ModelKind
		kind, err = a.loadModel()
	case spec.Command != nil:
		a.Kind = CommandKind
		if kind, err = a.loadProgram("command", spec.Command); spec.Output == "json" {
			a.Kind, kind = ReportingKind, append(kind, "json")
		}
	case spec.Produce != nil:
		kind, err = a.loadProgram("produce", spec.Produce)
	default:
		kind = []string{"recorded", source}
	}
	a.Hash, a.Frame = seal.Hash(append([]string{a.System, piece}, kind...)...), seal.Hash(kind...)
	return a, err
}

func (a *Arm) loadProgram(kind string, argv []string) (identity []string, err error) {
	if a.program, err = proc.NewProgram(a.Spec.Dir, argv, a.Spec.Files); err != nil {
		return nil, fault.Within(a.Spec.Place, err)
	}
	return []string{kind, a.program.Hash}, nil
}

func (a *Arm) loadModel() (identity []string, err error) {
	if a.Model, err = provider.Load(*a.Spec.Model); err != nil {
		return nil, err
	}
	if a.examples, err = readExamples(a.Spec.Examples.Path); err != nil {
		return nil, fault.Within(a.Spec.Examples.Place, err)
	}
	identity = []string{"model", a.Model.Hash, a.Spec.User}
	for _, m := range a.examples {
		identity = append(identity, m.Role, m.Content)
	}
	if a.Harness, err = harness.Load(a.Spec.Harness); err == nil && a.Harness.Hash != "" {
		identity = append(identity, "harness", a.Harness.Hash)
	}
	return identity, err
}

func readExamples(path string) (turns []chat.Message, err error) {
	if path == "" {
		return nil, nil
	}
	rows, err := table.Read(path, table.Options{Columns: []string{"role", "content", chat.User, chat.Assistant}})
	if err != nil {
		return nil, err
	}
	const shape = `write rows of {"user": "...", "assistant": "..."}, or of {"role": "user" or "assistant", "content": "..."}`
	if len(rows) == 0 {
		return nil, fault.At(text.Path(path), "holds no turns").Hint(shape)
	}
	for _, row := range rows {
		role, _ := row.Text("role")
		content, said := row.Text("content")
		question, asked := row.Text(chat.User)
		answer, answered := row.Text(chat.Assistant)
		switch {
		case said && (role == chat.User || role == chat.Assistant):
			turns = append(turns, chat.Message{Role: role, Content: content})
		case asked && answered:
			turns = append(turns, chat.Message{Role: chat.User, Content: question}, chat.Message{Role: chat.Assistant, Content: answer})
		default:
			return nil, fault.At(row.Place, "is not a turn of a conversation").Hint(shape)
		}
	}
	return turns, nil
}

// Candidate reports whether the arm is on trial.
func (a *Arm) Candidate() bool { return a.Name != specs.Incumbent }

// Simulated reports whether the stand-in plays the arm.
func (a *Arm) Simulated() bool { return a.Model != nil && a.Model.Simulated() }

// Reports reports whether the arm can give scores of its own.
func (a *Arm) Reports() bool { return a.Kind == ReportingKind || a.Recorded() }

// Recorded reports whether the arm is played elsewhere, and only its results are read.
func (a *Arm) Recorded() bool { return a.Kind == RecordedKind }

// Produces reports whether the run itself has those results made.
func (a *Arm) Produces() bool { return a.Spec.Produce != nil }

// Unchanged is [proc.Program.Unchanged] for the arm's program.
func (a *Arm) Unchanged() error { return a.program.Unchanged() }

// Ready says what this machine lacks to play the arm, without playing it. A
// command's program may lie in the workdirs, if every scene has one.
func (a *Arm) Ready(workdirs []string) error {
	if a.Model != nil {
		return cmp.Or(a.Model.Ready(), a.Harness.Ready())
	}
	if a.program == nil {
		return nil
	}
	lacks := func(dir string) bool { return dir == "" || proc.Runnable(dir, a.program.Anywhere) != nil }
	if err := proc.Runnable(a.program.Dir, a.program.Argv); err != nil && slices.ContainsFunc(workdirs, lacks) {
		return fault.Within(a.Spec.Place, err)
	}
	return nil
}

// Open returns the player of a model or command arm, launching its server if it has one.
func (a *Arm) Open(ctx context.Context, pool *provider.Pool) (cell.Player, error) {
	if a.Model == nil {
		return commandPlayer{a, pool.Keys}, nil
	}
	model, err := a.OpenModel(ctx, pool)
	return modelPlayer{a, model}, err
}

// OpenModel returns the arm's model, and leaves its harness ready to wrap it.
func (a *Arm) OpenModel(ctx context.Context, pool *provider.Pool) (chat.Model, error) {
	model, err := pool.Open(ctx, a.Model)
	if err == nil && a.Harness.Memory != nil {
		err = pool.CheckTools(ctx, a.Model)
	}
	if err != nil {
		return nil, err
	}
	return model, a.Harness.Open(ctx, pool)
}

// Ask puts a question in the arm's own words.
func (a *Arm) Ask(input string) chat.Message {
	if a.Spec.User != "" {
		input = strings.ReplaceAll(a.Spec.User, "{{input}}", input)
	}
	return chat.Message{Role: chat.User, Content: input}
}

func said(role, content string) cell.Event {
	return cell.Event{Role: role, Type: cell.Message, Content: content}
}

// opening is the events before the arm's first word. The system text and the
// examples are the same in every cell, so they are stored once, with the arm.
func opening(job cell.Job, input string) []cell.Event {
	events := make([]cell.Event, 0, len(job.History)+2)
	for _, m := range job.History {
		events = append(events, said(m.Role, m.Content))
	}
	return append(events, said(chat.User, input))
}

// Preamble is what the arm is told before every cell.
func (a *Arm) Preamble() (messages []chat.Message) {
	if a.System != "" {
		messages = append(messages, chat.Message{Role: chat.System, Content: a.System})
	}
	return append(messages, a.examples...)
}
