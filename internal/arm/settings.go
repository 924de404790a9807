package arm

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// Settings spell an arm for a reader, by the names that a spec has for its fields, such as params.temperature.
// They decide nothing. What may hold a secret, or is a file's content, stands as the start of its hash.
func Settings(a *Arm, keys provider.Keys) map[string]string {
	settings := map[string]string{"user": a.Spec.User, "version": a.Spec.Version, "ref": text.Prefix(a.Commit, 12)}
	needs := a.Needs()
	if needs.Program != nil {
		settings["command, files and env"] = shortHash(needs.Program.Hash)
	}
	for name, file := range a.Spec.Overlay {
		content, _ := os.ReadFile(file.Path) // loading the arm has read it once
		settings["overlay."+name] = filepath.Base(file.Path) + " " + shortHash(seal.Hash(string(content)))
	}
	for _, s := range a.Skills {
		settings["skills."+s.Name] = shortHash(s.Hash)
		settings["skills_dir"] = a.Spec.SkillsDir
	}
	if model := cmp.Or(a.Spec.Model, a.Spec.Through); model != nil {
		settings["api"] = model.API
		if address, err := url.Parse(model.Endpoint); err == nil {
			settings["endpoint"] = address.Hostname()
		}
		if model.Care != nil {
			settings["care"] = text.Number(*model.Care)
		}
		for name, value := range model.Params {
			settings["params."+name] = seal.Canonical(value)
		}
	}
	var parts map[string]json.RawMessage
	spelled, _ := json.Marshal(a.Spec.Harness) // it has only numbers, texts and lists
	_ = json.Unmarshal(spelled, &parts)
	for name, part := range parts {
		settings["harness."+name] = string(part)
	}
	if needs.Harness != nil {
		for part, program := range needs.Harness.Checkers.Programs() {
			settings["harness."+part+".check"] = shellquote.Join(program.Argv...) + " " + shortHash(program.Hash)
		}
	}

	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	for name, value := range settings {
		if keys.FromError(value) != value || redact.SecretVariable(name, value) || redact.Secret(value) {
			settings[name] = shortHash(seal.Hash(value))
		}
	}
	return settings
}

func shortHash(hash string) string { return "#" + text.Prefix(hash, 8) }
