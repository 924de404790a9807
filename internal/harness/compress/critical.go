package compress

import (
	"strings"
	"unicode"
)

// hashLetters is the length from which a word of hexadecimal letters is taken for a hash.
const hashLetters = 7

var (
	// programs open a command wherever they stand.
	programs = setOf(`apt apt-get awk bash cargo cd chmod chown cmake conda cp curl docker git gradle grep helm jq
		kubectl ls masterwork mkdir mv mvn npm npx pip pnpm psql pytest python python3 rm rsync scp sed sh ssh sudo
		systemctl terraform uv wget yarn`)
	// everydayPrograms are also English, so they open one only at the head of a line or after "run".
	everydayPrograms = setOf(`cat diff echo export find go head kill make node ping sort tail tar touch`)
	runWords         = setOf(`run Run ran Ran running Running execute Execute executed`)
)

// critical reports whether a word, less the punctuation round it, is a number, id, path, address, flag or code.
func critical(word string) bool {
	var upper, lower, hex int
	for i, r := range word {
		switch {
		case r >= 'a' && r <= 'f':
			lower++
			hex++
		case unicode.IsLower(r):
			lower++
		case unicode.IsNumber(r), strings.ContainsRune(`/\_@=.:(<[{$~`, r) && len(word) > 1:
			return true
		case unicode.IsUpper(r):
			upper++
			if lower > 0 && word[i-1] != '-' { // camelCase
				return true
			}
		}
	}
	isFlag := strings.HasPrefix(word, "-") && upper+lower > 0
	isSlug := strings.Count(word, "-") > 1 && upper+lower > 0
	return upper > 1 || isFlag || isSlug || hex >= hashLetters && hex == len(word)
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
func tokensIn(line string) []token {
	tokens := make([]token, 0, min(strings.Count(line, " ")+1, 1+len(line)/2))
	spans := true // until one is found unclosed, after which looking again would be quadratic
	for previous := ""; line != ""; {
		end, spanned, lower := 0, false, true
		for end < len(line) && !isSpace(line[end]) {
			width := 1
			if spans && line[end] == '`' {
				width, spans = spanWidth(line[end:])
				spanned = spanned || spans
			}
			lower = lower && line[end] >= 'a' && line[end] <= 'z'
			end += width
		}
		t := token{text: line[:end]}
		opens := programs[t.text] || (previous == "" || runWords[previous]) && everydayPrograms[t.text]
		if opens && end < len(line) {
			end = commandWidth(line)
			t = token{text: line[:end], value: strings.TrimSuffix(line[:end], ".")}
		} else if !lower || end >= hashLetters { // most words are neither, and need no second look
			if value := core(t.text); spanned || critical(value) {
				t.value = value
			}
		}
		for end < len(line) && isSpace(line[end]) {
			end++
		}
		t.space = line[len(t.text):end]
		tokens = append(tokens, t)
		previous = t.text
		line = line[end:]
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
