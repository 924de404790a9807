package specs

import (
	"fmt"
	"regexp"
	"strings"

	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

var barePercent = regexp.MustCompile(`:\s*([0-9.]+%)`)

// reword gives each of CUE's own errors once, with a place and a hint.
func (s *source) reword(err error) error {
	seen := map[string]bool{}
	for _, e := range cueerrors.Errors(err) {
		message := cueerrors.StringWithConfig(e, &cueerrors.Config{OmitPath: true})
		if strings.Contains(message, "empty disjunction") {
			continue
		}
		at := e.Position()
		if inputs := e.InputPositions(); !at.IsValid() && len(inputs) > 0 {
			at = inputs[len(inputs)-1]
		}
		// One slip of syntax sets off more on the same line.
		if key := fmt.Sprint(at.Filename(), at.Line(), e.Path()); !seen[key] {
			seen[key] = true
			message = strings.ReplaceAll(message, s.path, text.Path(s.path))
			if redact.Secret(message) {
				message = redact.Text(message)
			}
			mistake := fault.At(s.place(at, strings.Join(e.Path(), ".")), "%s", text.Head(message, 300))
			s.mistakes = append(s.mistakes, mistake.Hint("%s", hintFor(message, s.line(at))))
		}
	}
	if len(s.mistakes) == 0 {
		return fault.Within(text.Path(s.path), err)
	}
	return s.err()
}

func (s *source) line(at token.Pos) string {
	lines := strings.Split(s.text, "\n")
	if at.Filename() != s.path || at.Line() < 1 || at.Line() > len(lines) {
		return ""
	}
	return lines[at.Line()-1]
}

func hintFor(message, line string) string {
	has := func(words string) bool { return strings.Contains(message, words) }
	switch percent := barePercent.FindStringSubmatch(line); {
	case has("invalid JSON"):
		return "JSON takes no comments and no comma after the last item, and needs a backslash written twice"
	case has("escape"):
		return `put a text with backslashes between #" and "#, as in #"\d+"#`
	case has("conflicting values"):
		return "a field is given twice; to override a shared value, write it as a default there, as in *0.7 | number"
	case has("reference") && has("not found"):
		return `if this is text, put it in "quotes"; a shared value is declared as _name: {...}`
	case has("incomplete value"), has("required"):
		return "give this field a value"
	case has("import"):
		return "a spec may import CUE's standard library and packages of its own module; nothing is downloaded"
	case percent != nil:
		return fmt.Sprintf("a percentage goes in quotes: %q", percent[1])
	}
	return `check the quotes, commas and brackets here; a name with a dash or a space needs "quotes"`
}

var yamlPlace = regexp.MustCompile(`^:(\d+(?::\d+)?): (.*)`)

func (s *source) rewordYAML(err error) error {
	place, message := text.Path(s.path), strings.TrimPrefix(err.Error(), s.path)
	if m := yamlPlace.FindStringSubmatch(message); m != nil {
		place, message = place+":"+m[1], m[2]
	} else {
		place += ":1" // the parser leaves out only the first line's number
	}
	hint := table.YAMLHint
	if strings.Contains(message, "cannot decode") {
		hint = "put that value in 'quotes'"
	}
	return fault.At(place, "not valid YAML: %s", strings.TrimPrefix(message, ": ")).Hint("%s", hint)
}
