// Package starter writes a first workshop, or one of the shipped examples.
package starter

import (
	"cmp"
	"embed"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

//go:embed workshop
var first embed.FS

// A Kit is what was written, and how to go on.
type Kit struct {
	Files []string
	About string
	Steps [][]string // each a command, a spec, and any flags
}

type example struct {
	about    string
	also     []string // what it needs besides the files that bear its name
	unfrozen bool
	command  string // unless it is run
}

var examples = map[string]example{
	"quickstart": {
		about: "Two prompts under a frozen gate, on the simulated model:",
		also:  []string{"specs/sums"},
	},
	"held-at-gate": {
		about: "A rule that asks for a gain smaller than the noise. This is meant to be refused:",
		also:  []string{"specs/sums"},
	},
	"cheaper": {
		about: "A shorter prompt must save tokens and lose little, with bands from a pilot:",
		also:  []string{"specs/sums"},
	},
	"signed": {
		about: "A ceremony on the simulated model, and a rule that waits for a person:",
		also:  []string{"specs/sums", "corpus"},
	},
	"battery": {
		about: "Every stage on the simulated model, from a ceremony through the standard battery:",
		also:  []string{"corpus"},
	},
	"improve": {
		about:   "A search on the simulated model, where every gain is luck:",
		also:    []string{"specs/sums"},
		command: "improve",
	},
	"local-model": {
		about: "A real ceremony on a real model. Put llama.cpp's llama-server on your PATH and a chat model\n" +
			"at specs/local-model/model.gguf, then:",
		also:     []string{"corpus"},
		unfrozen: true,
	},
	"own-agent": {
		about: "An agent that is a Python program, in a sandbox, on the simulated model. It needs bubblewrap:",
	},
	"coding-agent": {
		about: "Codex under two versions of AGENTS.md, in a sandbox, on a real model. It needs bubblewrap,\n" +
			"codex on your PATH and a key in OPENAI_API_KEY, and may spend two million tokens:",
	},
	"support": {
		about: "A shop's agent talks with simulated customers, and is scored on the orders that it leaves.\n" +
			"Both sides are the simulated model, until you name a real one in the spec:",
		unfrozen: true,
	},
	"loop-breaker": part("A loop breaker, and a setpoint"),
	"idle-nudge":   part("A nudge after talk"),
	"briefing":     part("A briefing before each turn"),
	"call-check":   part("Calls checked and repaired"),
	"lint":         part("Commands checked before they run"),
	"done-check":   part("A reply that is sent back while a check fails"),
	"grammar":      part("Calls held to a grammar"),
	"memory":       part("A memory from a snapshot"),
	"skills":       part("A skill that the model must load"),
	"compress":     part("A compressed conversation"),
}

// part is the example of a harness part.
func part(about string) example {
	return example{
		about: about + ", on a real model. Put llama.cpp's llama-server on your PATH\n" +
			"and a model that was trained for tools at specs/harness/model.gguf, then:",
		also: []string{"specs/harness"},
	}
}

// Examples names the shipped examples.
func Examples() []string { return slices.Sorted(maps.Keys(examples)) }

// Write puts the named example in dir, or the first workshop if name is empty.
func Write(dir, name string) (*Kit, error) {
	if name == "" {
		files, err := fs.Sub(first, "workshop")
		if err != nil {
			return nil, err
		}
		dev, trial := filepath.Join(dir, "dev.cue"), filepath.Join(dir, "trial.cue")
		kit := &Kit{
			About: "Edit and run dev.cue as often as you like. trial.cue has separate cases, for the verdict.\n" +
				"Both use the simulated model until you name a real model in them:",
			Steps: [][]string{{"run", dev, "--try"}, {"run", dev}, {"freeze", trial}, {"run", trial}},
		}
		return kit, kit.copy(dir, files, []string{""})
	}

	e, known := examples[name]
	if !known {
		return nil, fault.New("there is no example named %q", name).Hint("%s", text.Suggest(name, Examples()))
	}
	spec := filepath.Join(dir, "specs", name+".cue")
	kit := &Kit{About: e.about, Steps: [][]string{{cmp.Or(e.command, "run"), spec}}}
	if e.unfrozen {
		kit.Steps = slices.Insert(kit.Steps, 0, []string{"freeze", spec})
	}
	prefixes := append([]string{"specs/" + name, "gates/" + name}, e.also...)
	if err := kit.copy(dir, masterwork.Shipped, prefixes); err != nil {
		return nil, err
	}
	// Outside git, this makes dir the workshop and not its specs folder.
	return kit, os.MkdirAll(filepath.Join(dir, workshop.Ledger), 0o777)
}

// copy writes the files whose paths have one of the prefixes: all of them, or
// none if any would be overwritten.
func (k *Kit) copy(dir string, files fs.FS, prefixes []string) error {
	contents := map[string][]byte{}
	err := fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		wanted := slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
		if err != nil || d.IsDir() || !wanted {
			return err
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		data, err := fs.ReadFile(files, name)
		k.Files = append(k.Files, path)
		if err != nil || !disk.Exists(path) {
			contents[path] = data
			return err
		}
		raw, _ := os.ReadFile(path) // what cannot be read is not the same
		if normal, _ := text.Read(path, limit.Text); string(raw) != string(data) && normal != string(data) {
			return fault.At(path, "is there already, so nothing was written").
				Hint("give init an empty folder, as in masterwork init my-workshop")
		}
		return nil
	})
	if err != nil {
		return err
	}
	for path, data := range contents {
		if err := disk.Write(path, data); err != nil {
			return err
		}
	}
	return nil
}
