package e2e

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/rogpeppe/go-internal/testscript"
)

var (
	// The later lines of a next step, or of an error's hint, are indented.
	nextStepPattern = regexp.MustCompile(`(?m)^ *(?:next|hint): (.*(?:\n +.*)*)`)
	// A command ends with its line, or at punctuation that is outside quotes and ends a word.
	commandPattern = regexp.MustCompile(`(?m)\b(masterwork (?:'[^'\n]*'|"[^"\n]*"|[^'"\n])+?)(?:[,;.:](?: |$)|$)`)
)

// rememberNextStep keeps the last command's next step, if it printed one, while other commands run.
func rememberNextStep(ts *testscript.TestScript) {
	for _, stream := range []string{"stderr", "stdout"} {
		if steps := nextStepPattern.FindAllStringSubmatch(ts.ReadFile(stream), -1); steps != nil {
			*ts.Value("next").(*string) = steps[len(steps)-1][1]
		}
	}
}

func commandsIn(step string) []string {
	var commands []string
	for _, match := range commandPattern.FindAllStringSubmatch(step, -1) {
		commands = append(commands, match[1])
	}
	return commands
}

// follow CODE [N] [PLACEHOLDER=VALUE...] runs the Nth masterwork command of a next step, word for word.
//
// It keeps to one step until exits, or a command just before it, prints another. So "follow 0 1" and then
// "follow 0 2" run two commands of the same step. NAME and TEXT are filled in unless they are given.
func cmdFollow(ts *testscript.TestScript, _ bool, args []string) {
	followed := ts.Value("followed").(*string)
	if output := ts.ReadFile("stdout") + ts.ReadFile("stderr"); output != *followed {
		rememberNextStep(ts)
	}
	n, values := 1, map[string]string{"NAME": "ada", "TEXT": "as the next step says"}
	for _, arg := range args[1:] {
		if placeholder, value, found := strings.Cut(arg, "="); found {
			values[placeholder] = value
		} else {
			n = number(ts, arg)
		}
	}
	step := *ts.Value("next").(*string)
	commands := commandsIn(step)
	if n < 1 || n > len(commands) {
		ts.Fatalf("the next step has no command number %d: %q", n, step)
	}
	words, err := shellquote.Split(commands[n-1])
	ts.Check(err)
	for i, word := range words {
		if value, found := values[word]; found {
			words[i] = value
		}
	}
	ts.Logf("%s", shellquote.Join(words...))
	code := exitCode(ts.Exec(words[0], words[1:]...))
	*followed = ts.ReadFile("stdout") + ts.ReadFile("stderr")
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func TestCommandsInANextStep(t *testing.T) {
	step := "restore it, then masterwork freeze a.cue; or masterwork sign 'my, run' --reason \"a. b\". It is free\n" +
		"      masterwork run ../b.cue --relabel"
	want := []string{
		"masterwork freeze a.cue", `masterwork sign 'my, run' --reason "a. b"`, "masterwork run ../b.cue --relabel",
	}
	if got := commandsIn(step); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
