package compress

import (
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/chat"
)

var (
	// programs open a command wherever they stand.
	programs = setOf(`apt apt-get awk bash cargo cd chmod chown cmake conda cp curl docker git gradle grep helm jq kubectl ls masterwork mkdir mv mvn
		npm npx pip pnpm psql pytest python python3 rm rsync scp sed sh ssh sudo systemctl terraform uv wget yarn`)
	// everydayPrograms are also English, so they open one only at the head of a line or after "run".
	everydayPrograms = setOf(`cat diff echo export find go head kill make node ping sort tail tar touch`)
	runWords         = setOf(`run Run ran Ran running Running execute Execute executed`)
)

// critical reports whether a word, less the punctuation round it, is a number, id, path, address, flag or code.
func critical(word string) bool {
	var upper, lower, hex int
	for i, r := range word {
		switch {
		case unicode.IsNumber(r), strings.ContainsRune(`/\_@=.:(<[{$~`, r) && len(word) > 1:
			return true
		case unicode.IsUpper(r):
			if upper++; lower > 0 && word[i-1] != '-' { // camelCase
				return true
			}
		case unicode.IsLower(r):
			if lower++; r >= 'a' && r <= 'f' {
				hex++
			}
		}
	}
	isFlag := strings.HasPrefix(word, "-") && upper+lower > 0
	isSlug := strings.Count(word, "-") > 1 && upper+lower > 0
	return upper > 1 || isFlag || isSlug || hex >= 7 && hex == len(word)
}

// core is a word without the punctuation of the sentence that it is in.
func core(word string) string {
	word = strings.TrimRight(strings.TrimLeft(word, `("'[*“‘`), `.,;:!?)"']*”’`)
	if len(word) > 1 && word[0] == '$' && word[1] >= '0' && word[1] <= '9' {
		return word[1:] // the same amount as in a tool's result
	}
	return word
}

// A token is a word or a span, with the white space after it.
type token struct {
	text, space string
	value       string // what is critical in it, if anything
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// tokensIn splits a line that starts with a word. A code span is one token, and so is a command.
func tokensIn(line string) (tokens []token) {
	spans := true // until one is found unclosed, after which looking again would be quadratic
	for previous := ""; line != ""; {
		end, spanned := 0, false
		for end < len(line) && !isSpace(line[end]) {
			width := 1
			if spans && line[end] == '`' {
				if width, spans = spanWidth(line[end:]); spans {
					spanned = true
				}
			}
			end += width
		}
		t := token{text: line[:end], value: core(line[:end])}
		opens := programs[t.text] || everydayPrograms[t.text] && (previous == "" || runWords[previous])
		if opens && end < len(line) {
			end = commandWidth(line)
			t = token{text: line[:end], value: strings.TrimSuffix(line[:end], ".")}
		} else if !spanned && !critical(t.value) {
			t.value = ""
		}
		rest := strings.TrimLeft(line[end:], jsonSpace)
		t.space = line[end : len(line)-len(rest)]
		tokens, previous, line = append(tokens, t), t.text, rest
	}
	return tokens
}

// spanWidth measures the code span that opens a text, or its backticks if nothing closes it.
func spanWidth(s string) (width int, closed bool) {
	ticks := len(s) - len(strings.TrimLeft(s, "`"))
	inside := strings.Index(s[ticks:], s[:ticks])
	if inside < 0 {
		return ticks, false
	}
	return ticks + inside + ticks, true
}

// commandWidth takes a command to run to the end of its sentence, as nothing else shows where it stops.
func commandWidth(s string) int {
	for i := 1; i+2 < len(s); i++ {
		if s[i] == '.' && s[i+1] == ' ' && s[i+2] >= 'A' && s[i+2] <= 'Z' && s[i-1] != ' ' && s[i-1] != '.' {
			return i + 1
		}
	}
	return len(strings.TrimRight(s, jsonSpace))
}

// eachValue yields the critical values of a message's text and of its calls.
func eachValue(m chat.Message, yield func(string)) {
	if data, ok := dataOf(m); ok {
		for _, value := range scalars(m.Content, data) {
			yield(value)
		}
	} else {
		for s := range sentencesOf(m.Content) {
			for _, value := range s.values {
				yield(value)
			}
		}
	}
	eachArgument(m, yield)
}

func eachArgument(m chat.Message, yield func(string)) {
	for _, c := range m.Calls {
		eachValue(chat.Message{Role: chat.Result, Content: c.Arguments}, yield)
	}
}

// tally counts the distinct critical values, and those that are sent. Each is sought only in what
// is sent of the passages that held it, so that 3 does not pass for kept because a 13 is elsewhere.
func tally(messages []chat.Message, changed []*draft) (values, exact int) {
	kept := map[string]bool{}
	keep := func(value string) {
		if !kept[value] {
			kept[value] = true
			exact++
		}
	}
	for i, m := range messages {
		if len(changed) == 0 || changed[0].index != i {
			eachValue(m, keep)
			continue
		}
		eachArgument(m, keep)
		for _, p := range changed[0].passages {
			rest := p.form() // values keep their order, so one pass finds them
			for _, value := range p.values {
				at := strings.Index(rest, value)
				if at >= 0 {
					rest = rest[at+len(value):]
				}
				if at >= 0 || strings.Contains(p.form(), value) {
					keep(value)
				} else if !kept[value] {
					kept[value] = false
				}
			}
		}
		changed = changed[1:]
	}
	return len(kept), exact
}
