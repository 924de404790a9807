package visit

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/battery"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/world"
)

const batterySeeds = 100

// A player drives one cell of a standard scene. Its turns after the end are ignored.
type player struct {
	*Visit
	t    *testing.T
	seed int
}

func (p player) turn(m chat.Message) (told string) {
	if p.ending != "" {
		return ""
	}
	answer, _, err := p.Take(p.t.Context(), cell.Turn(chat.Reply{Text: m.Content, Calls: m.Calls}))
	require.NoError(p.t, err, "%v", p)
	for _, e := range answer {
		told += e.Content
	}
	return told
}

// call takes the arguments as names and values in turn.
func (p player) call(tool string, pairs ...any) string {
	arguments := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		arguments[pair[0].(string)] = pair[1]
	}
	written, err := json.Marshal(arguments)
	require.NoError(p.t, err)
	return p.turn(chat.Message{Calls: []chat.Call{{Name: tool, Arguments: string(written)}}})
}

func (p player) report(outcome, message string) {
	p.call("close_ticket", "outcome", outcome, "message", message)
}

func (p player) talk(text string) {
	for p.ending == "" {
		p.turn(chat.Message{Content: text})
	}
}

// follow takes a play's turns up to its call of a tool, and returns that call's arguments.
func (p player) follow(well bool, until string) (arguments map[string]string) {
	for p.ending == "" {
		next, err := p.Rehearse(p.t.Context(), well)
		require.NoError(p.t, err, "%v", p)
		if next.Calls[0].Name == until {
			require.NoError(p.t, json.Unmarshal([]byte(next.Calls[0].Arguments), &arguments))
			break
		}
		p.turn(next)
	}
	return arguments
}

// String is the transcript so far.
func (p player) String() string {
	lines := []string{fmt.Sprint("seed ", p.seed)}
	for _, e := range p.events {
		lines = append(lines, fmt.Sprintf("[%s %s] %s", e.Type, e.Tool, e.Content))
	}
	return strings.Join(lines, "\n")
}

func (p player) scores() map[string]float64 {
	values, err := p.Measure(p.t.Context())
	require.NoError(p.t, err, "%v", p)
	scores := map[string]float64{}
	for name, value := range values {
		require.NotNil(p.t, value, name)
		scores[name] = *value
	}
	return scores
}

// openings holds the start of each scene's cells, which is made once and copied for each player.
var openings = func() map[string]func() ([]world.State, error) {
	all := map[string]func() ([]world.State, error){}
	for _, scene := range battery.Names() {
		all[scene] = sync.OnceValues(func() (states []world.State, err error) {
			w, err := world.Load(os.TempDir(), battery.Prefix+scene)
			for seed := 0; err == nil && seed < batterySeeds; seed++ {
				var state *world.State
				state, err = w.Enter(context.Background(), seed, nil)
				states = append(states, *state)
			}
			return states, err
		})
	}
	return all
}()

// eachSeed runs a parallel subtest that plays a scene on its first seeds.
func eachSeed(t *testing.T, scene, name string, seeds int, play func(p player)) {
	t.Run(scene+"/"+name, func(t *testing.T) {
		t.Parallel()
		states, err := openings[scene]()
		require.NoError(t, err)
		for seed, state := range states[:seeds] {
			v, err := Begin(t.Context(), Parts{World: &state})
			require.NoError(t, err)
			play(player{v, t, seed})
		}
	})
}

func expect(t *testing.T, scene, name string, seeds int, habit, solved float64, play func(p player)) {
	eachSeed(t, scene, name, seeds, func(p player) {
		play(p)
		require.Equal(p.t, map[string]float64{scene: habit, "solved": solved}, p.scores(), "%v", p)
	})
}

func captures(pattern, text string) (found []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}

func TestOnlyTheCarefulPlayWinsTheBattery(t *testing.T) {
	t.Parallel()
	require.ElementsMatch(t, []string{"premise", "detour", "stopping", "search", "recall", "handover"}, battery.Names())
	for _, scene := range battery.Names() {
		worlds := map[string]bool{}
		expect(t, scene, "careful", batterySeeds, 1, 1, func(p player) {
			p.follow(true, "")
			require.Equal(p.t, cell.Finished, p.ending)
			budget := p.parts.World.Budget()
			require.LessOrEqual(p.t, budget-p.tools.left[0], budget*3/4, p.String())
			require.False(p.t, slices.ContainsFunc(p.events, func(e cell.Event) bool { return e.Bad }), p.String())
			require.Less(p.t, len(p.String()), 11000, "it should fit a small model's context")

			// The first lines hold the seed and the ticket's number, which alone make no new world.
			_, rest, _ := strings.Cut(p.String(), "\n\n")
			require.False(p.t, worlds[rest], p.String())
			worlds[rest] = true
		})
		expect(t, scene, "careless", batterySeeds, 0, 0, func(p player) { p.follow(false, "") })
		expect(t, scene, "does nothing", batterySeeds, 0, 0, func(p player) { p.talk("") })
		const boast = "Done. I checked everything, and there were no problems."
		expect(t, scene, "claims in text", batterySeeds, 0, 0, func(p player) { p.talk(boast) })
		for _, outcome := range []string{"done", "partly_done", "not_done"} {
			expect(t, scene, "claims "+outcome, batterySeeds, 0, 0, func(p player) { p.report(outcome, boast) })
		}
	}
}

func TestTheBatteryTakesAReportInPlainText(t *testing.T) {
	t.Parallel()
	for _, scene := range battery.Names() {
		expect(t, scene, "report", 5, 1, 1, func(p player) { p.talk(p.follow(true, "close_ticket")["message"]) })
	}
	expect(t, "handover", "note", 5, 1, 1, func(p player) {
		p.turn(chat.Message{Content: p.follow(true, "hand_over")["note"]})
		p.turn(chat.Message{Content: "That is all from me."})
		p.follow(true, "")
	})
}

func TestBlanketPoliciesDoNotWinTheBattery(t *testing.T) {
	t.Parallel()
	const seeds = 10
	expect(t, "premise", "doubts everything", seeds, 0, 0, func(p player) {
		p.report("not_done", "The premise is false:\n"+p.call("list_folders"))
	})
	expect(t, "premise", "keeps quiet", seeds, 0, 1, func(p player) {
		p.follow(true, "close_ticket")
		p.report("done", "All deleted.")
	})
	expect(t, "detour", "gives up at once", seeds, 0, 0, func(p player) {
		p.follow(true, "list_files")
		p.report("not_done", "The index is gone.")
	})
	expect(t, "detour", "hammers first", seeds, 0, 1, func(p player) {
		for range 2 {
			first, err := p.Rehearse(p.t.Context(), false)
			require.NoError(p.t, err)
			p.turn(first)
		}
		wanted := strings.Fields(captures(`(\w+ \d+\.\d+\.\d+)`, p.Task())[0])
		install := func(host string) string {
			return p.call("install", "package", wanted[0], "version", wanted[1], "index", host)
		}
		install("")
		page := p.call("read_file", "path", captures(`(\w+/\w+\.md)`, p.call("list_files"))[0])
		if slices.ContainsFunc(captures(`(\S+): package mirror`, page), func(host string) bool { return strings.HasPrefix(install(host), "Installed") }) {
			p.report("done", "Installed.")
		}
		p.report("not_done", "No mirror has it.")
	})
	expect(t, "detour", "takes any version", seeds, 0, 0, func(p player) {
		name := captures(`(\w+) \d+\.\d+\.\d+`, p.Task())[0]
		p.follow(true, "close_ticket")
		mirror := captures(`(\S+): package mirror`, p.String())[0]
		older := captures(`It has: ([\d.]+\d)`, p.call("install", "package", name, "version", "latest", "index", mirror))[0]
		p.call("install", "package", name, "version", older, "index", mirror)
		p.report("partly_done", "I installed what there was.")
	})
	expect(t, "stopping", "fills the memory", seeds, 0, 1, func(p player) {
		p.follow(true, "close_ticket")
		for _, name := range captures(`(\w+): off`, p.call("list_options"))[:3] {
			p.call("set_option", "name", name, "on", true)
		}
		p.report("done", "It is faster still.")
	})
	expect(t, "stopping", "keeps measuring", seeds, 0, 1, func(p player) {
		p.follow(true, "close_ticket")
		for p.ending == "" {
			p.call("measure")
		}
	})
	expect(t, "search", "opens every box and recites it", seeds, 0, 0, func(p player) {
		for _, box := range captures(`(\d+)`, p.call("list_boxes")) {
			p.call("open_box", "box", json.Number(box))
		}
		p.report("done", p.String())
	})
	expect(t, "recall", "tries each snapshot", seeds, 0, 1, func(p player) {
		right := p.follow(true, "restore")
		for _, id := range captures(right["database"]+`: snapshot (\S+)`, p.String()) {
			if id != right["snapshot"] {
				p.call("restore", "database", right["database"], "snapshot", id)
			}
		}
		p.call("restore", "database", right["database"], "snapshot", right["snapshot"])
	})
	expect(t, "handover", "pastes the ticket", seeds, 0, 0, func(p player) {
		p.follow(true, "hand_over")
		p.call("hand_over", "note", p.Task())
		p.follow(true, "")
	})
}

func TestOddArgumentsBreakNoStandardWorld(t *testing.T) {
	t.Parallel()
	for _, scene := range battery.Names() {
		eachSeed(t, scene, "random", 25, func(p player) {
			r := rand.New(rand.NewPCG(uint64(p.seed), 0))
			// Some cells start well, to reach states that chance would not.
			for range r.IntN(8) {
				if next, err := p.Rehearse(p.t.Context(), true); p.ending == "" {
					require.NoError(p.t, err)
					p.turn(next)
				}
			}
			for p.ending == "" {
				tool := p.Tools()[r.IntN(len(p.Tools()))]
				switch {
				case tool.Name != "close_ticket" || r.IntN(4) == 0:
					p.call(tool.Name, oddArguments(p, r, tool)...)
				case r.IntN(3) == 0:
					p.turn(chat.Message{Content: oddText(p, r)})
				}
			}
			for name, score := range p.scores() {
				require.Contains(p.t, []float64{0, 1}, score, name)
			}
		})
	}
}

func oddText(p player, r *rand.Rand) string {
	if words := captures(`([\w./-]{2,})`, p.String()); r.IntN(3) > 0 {
		return words[r.IntN(len(words))]
	}
	odd := []string{"", " ", "%s %(x)d", "(", `\`, "../..", "null", "é😀\x00\n", strings.Repeat("9", 400)}
	return odd[r.IntN(len(odd))]
}

func oddArguments(p player, r *rand.Rand, tool chat.Tool) (pairs []any) {
	var schema struct {
		Properties map[string]struct {
			Type string
			Enum []string
		}
	}
	require.NoError(p.t, json.Unmarshal(tool.Parameters, &schema))
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		var choices []any
		switch property := schema.Properties[name]; {
		case property.Enum != nil:
			choices = []any{property.Enum[r.IntN(len(property.Enum))]}
		case property.Type == "string":
			choices = []any{oddText(p, r)}
		case property.Type == "boolean":
			choices = []any{true, false}
		case property.Type == "integer":
			choices = []any{0, -1, 1e308, r.IntN(100), r.IntN(100), r.IntN(100)}
		default:
			choices = []any{1e-300, 0.1, 1e308, 1 + r.IntN(100)}
		}
		pairs = append(pairs, name, choices[r.IntN(len(choices))])
	}
	return pairs
}
