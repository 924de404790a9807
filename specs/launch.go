package specs

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/redact"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// readEnv reads the variables of a program. Its errors never repeat a value, which may be a key.
func readEnv(n node) map[string]string {
	if !n.exists() {
		return nil
	}
	env := map[string]string{}
	for _, variable := range n.fields() {
		name, value := variable.name, variable.text()
		switch {
		case !variableName.MatchString(name):
			n.mistake("is not a valid name for a variable").
				hint(`use letters, digits and _, as in {MODE: "fast"}`)
		case strings.ContainsRune(value, 0):
			variable.mistake("contains a NUL character, which a variable cannot").hint("remove that character")
		case redact.SecretVariable(name, value):
			variable.mistake("looks like a key, which does not belong in a spec").
				hint("remove it, and export %s before you run masterwork: a program inherits the environment", name)
		}
		env[name] = value
	}
	return env
}

// checkLaunch refuses a server that is not told its port, and an endpoint that is not that server's.
func checkLaunch(n node, m *Model) {
	told := slices.AppendSeq(slices.Clone(m.Launch), maps.Values(m.Env))
	if !strings.Contains(strings.Join(told, " "), "{{port}}") {
		n.get("launch").mistake("does not contain {{port}}").
			hint(`tell the server where to listen, as in "--port", "{{port}}"`)
	} else if !strings.Contains(m.Endpoint, "{{port}}") {
		n.get("endpoint").mistake("does not contain {{port}}, so it is not the launched server").hint("remove it")
	}
}

// readLaunched gives a model the files and env that stand in n, which is the model or its arm.
func readLaunched(n node, m *Model) {
	if len(m.Launch) == 0 {
		for _, name := range []string{"files", "env"} {
			if field := n.get(name); field.exists() {
				field.mistake("has no meaning for a model that is not launched").
					hint("remove it, or write it beside the launch that it belongs to")
			}
		}
		return
	}
	m.Files = append(m.Files, n.get("files").paths()...)
	env := readEnv(n.get("env"))
	for _, name := range slices.Sorted(maps.Keys(m.Env)) {
		if value, given := env[name]; given && value != m.Env[name] {
			n.get("env").get(name).mistake("has another value in the model's env").hint("keep one of them")
		}
	}
	if env != nil {
		maps.Copy(env, m.Env)
		m.Env = env
	}
}
