package arm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/specs"
)

// A starter knows how a command's program is started for a cell.
type starter struct {
	spec    specs.Arm
	program *proc.Program
	overlay overlay
	skills  skillFolders
	box     *sandbox.Box // nil without a sandbox
}

func loadStarter(spec specs.Arm, program *proc.Program, given Given) (starter, error) {
	if err := vetWords(spec.Command); err != nil {
		return starter{}, fault.Within(spec.Place+".command", err)
	}
	laid, err := loadOverlay(spec)
	if err != nil {
		return starter{}, err
	}
	skills, err := loadSkillFolders(spec, given.skills)
	if err != nil {
		return starter{}, err
	}
	box := newBox(spec, program, laid, given)
	return starter{spec: spec, program: program, overlay: laid, skills: skills, box: box}, nil
}

// identity is what shapes the program beside its words, files and variables.
func (s starter) identity() []string {
	return slices.Concat(s.overlay.identity(), sandbox.Identity(s.spec.Sandbox), s.skills.identity())
}

// unchanged is [proc.Program.Unchanged], for the overlay's files too.
func (s starter) unchanged() error { return cmp.Or(s.program.Unchanged(), s.overlay.unchanged()) }

// A process is one cell's run of the program. Close it.
type process struct {
	starter
	job      cell.Job
	session  string
	stdin    []byte
	images   []string
	listener *sandbox.Listener // nil unless masterwork listens inside a sandbox
	// skillCopies are for its sandbox to show, by the names that they take there.
	skillCopies map[string]string
	// These take away what was laid. Each is nil if nothing was.
	liftOverlay, liftSkills func()
}

// A wiring leads a program to its cell's proxy and tools. The zero value is for a command that has neither.
type wiring struct {
	// These take the place of {{base_url}} and {{mcp_url}} in the program's words and variables.
	baseURL, mcpURL string
	// env goes over the variables that the program inherits, and under those that the spec sets.
	env proc.Env
	// withheld reports whether an inherited variable must be kept from the program. It may be nil.
	withheld func(name, value string) bool
}

// prepare makes all that one cell needs, and starts nothing. system and session go on stdin.
func (s starter) prepare(job cell.Job, system, session string) (*process, error) {
	if err := fitInput(s.program.Argv, job.Input); err != nil {
		return nil, &chat.Loss{Cause: "the input " + err.Error(), Way: readStdin, Fatal: true, Free: true}
	}
	images, err := job.Images.Copied()
	if err != nil {
		return nil, err
	}
	p := &process{starter: s, job: job, session: session, images: images}
	// Some agents add what they find on stdin to their prompt, and would be asked twice.
	needsStdin := system != "" || len(job.History) > 0 || len(images) > 0 || job.InConversation
	if needsStdin || !takesInput(s.program.Argv) {
		p.stdin, err = stdinOf(job, system, session, images)
	}
	if err == nil && job.Dir != "" {
		p.liftOverlay, err = s.overlay.lay(job.Dir)
	}
	if err == nil {
		p.skillCopies, p.liftSkills, err = s.skills.lay(job.Dir)
	}
	return p, err
}

// listen opens the listener of the cell's proxy and tools, which the caller closes.
// address is the host and port at which the program reaches it.
func (p *process) listen() (_ net.Listener, address string, err error) {
	if p.box != nil && !p.spec.Sandbox.Network {
		p.listener = sandbox.NewListener()
		return p.listener, p.listener.Addr().String(), nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, "", err
	}
	return listener, listener.Addr().String(), nil
}

// run runs the program to its end. The error is as from [proc.Run].
func (p *process) run(ctx context.Context, w wiring) (stdout, stderr string, err error) {
	if p.box != nil {
		return p.runSandboxed(ctx, p.call(w))
	}
	return p.call(w).Run(ctx)
}

// call is the program with the cell's input, session and addresses filled in.
func (p *process) call(w wiring) proc.Call {
	call := p.program.Call(p.job.Dir, p.stdin)
	marks := []string{baseURLMark, w.baseURL, mcpURLMark, w.mcpURL, sessionMark, sessionOr(p.session)}
	call.Argv = fillWords(call.Argv, append(marks, inputMark, p.job.Input))
	call.Withheld = w.withheld
	call.Env = proc.Env{}
	maps.Copy(call.Env, w.env)
	for name, value := range p.program.Env {
		call.Env[name] = strings.NewReplacer(marks...).Replace(value)
	}
	return call
}

// close must come before the workdir's changes are taken.
func (p *process) close() {
	// The last that was laid goes first, since the two may share a folder.
	for _, lift := range []func(){p.liftSkills, p.liftOverlay} {
		if lift != nil {
			lift()
		}
	}
}

// stdinOf never holds the expected answer.
func stdinOf(job cell.Job, system, session string, images []string) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Scene        string        `json:"scene"`
		CaseID       string        `json:"case_id"`
		Seed         int           `json:"seed"`
		SamplingSeed int           `json:"sampling_seed"`
		System       string        `json:"system"`
		Session      string        `json:"session,omitempty"`
		History      []earlierTurn `json:"history,omitempty"`
		Input        string        `json:"input"`
		Images       []string      `json:"images,omitzero"`
	}{job.Scene, job.CaseID, job.Seed, job.SamplingSeed, system, session, earlierTurns(job.History), job.Input, images})
	return data.Bytes(), err
}
