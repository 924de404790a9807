package arm

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/proxy"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/specs"
)

// A through arm is a command whose calls to its model go through a proxy that records them.
var throughArm = definition{
	matches: func(spec specs.Arm) bool { return spec.Through != nil },
	load:    loadThrough,
	models:  func(spec specs.Arm) []*specs.Model { return append(spec.Harness.Embeddings(), spec.Through) },
	stored:  []Traits{throughTraits(false), throughTraits(true)},
}

// throughTraits takes whether the command has output: "json".
func throughTraits(reports bool) Traits {
	traits := Traits{
		Name: "through", Opaque: true, TakesHarness: true, Proxied: true,
		GivesUsage: true, GivesEvents: true, GivesKept: true, GivesCalls: true,
	}
	if reports {
		traits.Name, traits.GivesScores = "reporting_through", true
	}
	return traits
}

type throughKind struct {
	commandKind
	model   *provider.Model
	harness *harness.Harness
	skills  []*skill.Skill
}

func loadThrough(spec specs.Arm, given Given) (Kind, error) {
	command, err := loadCommand(spec, given)
	if err != nil {
		return nil, err
	}
	model, err := provider.Load(*spec.Through)
	if err != nil {
		return nil, err
	}
	parts, err := harness.Load(spec.Harness)
	if err != nil {
		return nil, err
	}
	return throughKind{commandKind: command.(commandKind), model: model, harness: parts, skills: given.skills}, nil
}

func (k throughKind) Identity() []string {
	identity := append(k.commandKind.Identity(), "through", k.model.Hash)
	if k.model.AnyAPI {
		identity = append(identity, "any api")
	}
	if k.harness.Hash != "" {
		identity = append(identity, "harness", k.harness.Hash)
	}
	return identity
}

func (k throughKind) Traits() Traits {
	traits := throughTraits(k.reports)
	traits.Simulated = k.model.Simulated()
	return traits
}

func (k throughKind) Needs() Needs {
	needs := k.commandKind.Needs()
	needs.Model, needs.Harness = k.model, k.harness
	return needs
}

func (k throughKind) Open(ctx context.Context, env Env) (cell.Player, error) {
	opened, err := proxy.Open(ctx, env.Pool, k.model, k.harness, env.system, k.skills)
	if err != nil {
		return nil, err
	}
	env.system = "" // the proxy gives it to the model, so it has no place on stdin
	player := throughPlayer{command: k.player(env), proxy: opened, noCall: noCallWarning(k.program.Argv)}
	return watchFiles(newProgramPlayer(player, k, env), k.model, k.harness)
}

type throughPlayer struct {
	command commandPlayer
	proxy   *proxy.Proxy
	noCall  string
}

func (p throughPlayer) run(ctx context.Context, job cell.Job, t turn) (cell.Play, error) {
	running, err := p.command.prepare(job, t)
	if err != nil {
		return cell.Play{Key: job.Key}, chat.BeforeArm(err)
	}
	defer running.close()
	listener, address, err := running.listen()
	if err != nil {
		return cell.Play{Key: job.Key}, cannotListen("the proxy", err)
	}
	w := wiring{withheld: p.proxy.Withheld}
	var share func(http.Handler) http.Handler
	if t.tools != nil {
		share, w.mcpURL = t.tools.beside, t.tools.url(address)
	}
	session := p.proxy.Serve(ctx, job, listener, address, share)
	w.baseURL, w.env = session.BaseURL(), session.Env()
	play, err := p.command.play(session.Context(), running, w)
	return session.End(play, err, p.noCall)
}

// noCallWarning names the setting that a program's client needs in order to reach the proxy.
func noCallWarning(argv []string) string {
	const found = "the command made no call through its proxy, so its tokens and cost are unknown; "
	runs := func(program string) bool {
		return slices.ContainsFunc(argv, func(word string) bool {
			return strings.TrimSuffix(filepath.Base(word), ".js") == program
		})
	}
	switch {
	case runs("codex"):
		return found + `Codex reads no variable, so give it "-c", "model_provider=proxy", "-c", ` +
			`"model_providers.proxy={name='proxy', base_url='{{base_url}}', env_key='OPENAI_API_KEY'}"`
	case runs("claude"):
		return found + "an ANTHROPIC_BASE_URL in Claude Code's settings.json overrides the proxy's, so remove it"
	}
	return found + "its client must take its address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL. " +
		"An address in its code overrides those; if it has a setting for the address, use that, " +
		`as in env: BASE_URL: "{{base_url}}"`
}
