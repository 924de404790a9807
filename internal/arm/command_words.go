package arm

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
)

// The marks that a command's words may hold.
const (
	inputMark   = "{{input}}"
	baseURLMark = "{{base_url}}"
)

const readStdin = "take {{input}} out of the command, and have the program read the field input of the JSON on stdin"

func holdsInput(word string) bool { return strings.Contains(word, inputMark) }

func takesInput(argv []string) bool { return slices.ContainsFunc(argv, holdsInput) }

// fillWords makes one pass over each word, so a mark inside the input stays text.
// pairs are marks, each followed by what takes its place.
func fillWords(argv, pairs []string) []string {
	marks := strings.NewReplacer(pairs...)
	filled := make([]string, len(argv))
	for i, word := range argv {
		filled[i] = marks.Replace(word)
	}
	return filled
}

// Accepts refuses a case whose input cannot be handed to the arm.
func (a *Arm) Accepts(caseID, input string) error {
	if err := fitInput(a.Spec.Command, input); err != nil {
		return fault.New("for the arm %s, the input of case %q %v", a.Name, caseID, err).Hint(readStdin)
	}
	return nil
}

// fitInput says why the system would not start a program with this input among its words.
func fitInput(argv []string, input string) error {
	for _, word := range argv {
		marks := strings.Count(word, inputMark)
		if marks == 0 {
			continue
		}
		if strings.ContainsRune(input, 0) {
			return errors.New("contains a NUL, which a command's argument cannot")
		}
		if size := len(word) + marks*(len(input)-len(inputMark)); size > longestWord() {
			return fmt.Errorf("makes an argument of %d bytes, and the limit is %d", size, longestWord())
		}
	}
	return nil
}

func longestWord() int {
	if runtime.GOOS == "windows" {
		return 32_000 // the whole command line has 32,767 characters
	}
	return 128<<10 - 1
}

// An interpreter takes a script as one of its words.
type interpreter struct {
	name *regexp.Regexp
	// runs matches the flag that brings a script, and valued the other flags that take the next word.
	runs, valued *regexp.Regexp
	// safe is how to hand it the input as data.
	safe string
}

func newInterpreter(name, runs, valued, safe string) interpreter {
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }
	return interpreter{whole(`(?:` + name + `)(?:\.exe)?`), whole(runs), whole(valued), safe}
}

func interpreters() []interpreter {
	const ownFile = `put the script in a file, and give it "{{input}}" as a word of its own`
	return []interpreter{
		newInterpreter(`(?:a|ba|da|k|z)?sh`, `-[a-zA-Z]*c[a-zA-Z]*`, `[-+][a-z]*[oO]`,
			`write ["sh", "-c", "... \"$1\"", "sh", "{{input}}"]`),
		newInterpreter(`(?:python|pypy)[\d.]*`, `-[a-zA-Z]*c`, `-[WX]`,
			`write ["python3", "-c", "import sys; ... sys.argv[1]", "{{input}}"]`),
		newInterpreter(`node|nodejs|bun`, `-e|-p|-pe|--eval|--print`, `-r|--require|--import`,
			`write ["node", "-e", "... process.argv[1]", "--", "{{input}}"]`),
		newInterpreter(`(?:perl|ruby)[\d.]*`, `-[a-z]*[eE]`, `-[Ir]`, ownFile),
		newInterpreter(`php[\d.]*`, `-r`, `-d`, ownFile),
		newInterpreter(`fish|pwsh|powershell|cmd`, `(?i)[-/]c|--?command`, `(?i)-ExecutionPolicy`, ownFile),
	}
}

// script returns the script among the words that follow the interpreter's name, or "".
func (in interpreter) script(words []string) string {
	brought := false
	for i := 0; i < len(words); i++ {
		flag, value, joined := strings.Cut(words[i], "=")
		switch {
		case joined && in.runs.MatchString(flag):
			return value
		case in.runs.MatchString(words[i]):
			brought = true
		case in.valued.MatchString(words[i]):
			i++
		case strings.HasPrefix(words[i], "-"):
		case brought:
			return words[i]
		default:
			return "" // a file, whose own flags follow
		}
	}
	return ""
}

// vetWords refuses a command that would run a case's text as code.
func vetWords(argv []string) error {
	if !takesInput(argv) {
		return nil
	}
	if holdsInput(argv[0]) {
		return fault.New("has {{input}} in the name of its program").
			Hint(`there is no shell: write each word on its own, as in ["python3", "agent.py", "{{input}}"]`)
	}
	// An interpreter may come after env, timeout or docker run.
	for _, in := range interpreters() {
		for i, word := range argv {
			if in.name.MatchString(filepath.Base(word)) && holdsInput(in.script(argv[i+1:])) {
				return fault.New("has {{input}} inside a script, so %s would run a case's text as code", word).
					Hint("%s", in.safe)
			}
		}
	}
	return nil
}
