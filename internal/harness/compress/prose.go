package compress

import (
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/rank"
)

// fillers can go without changing what a sentence claims. No negation, quantifier, modal or tense is among them.
var fillers = setOf(`the The a an please Please kindly Kindly basically Basically actually Actually, Certainly! Sure! Great!`)

// prosePassage makes the forms of a paragraph. Its remnant keeps each sentence with a value
// that has not been said, or with any value if it is a source, under the lines that head it.
func prosePassage(sentences []sentence, said map[string]bool, source bool) *passage {
	p := &passage{}
	keep := make([]bool, len(sentences))
	var heads []int // the sentences that the present one is under
	for i, s := range sentences {
		if s.blank() {
			continue
		}
		for len(heads) > 0 && sentences[heads[len(heads)-1]].depth >= s.depth {
			heads = heads[:len(heads)-1]
		}
		for _, value := range s.values {
			keep[i] = keep[i] || source || !said[value] || coincides(value)
			said[value] = true
		}
		// "Do not use it" must not be parted from the value that it is about.
		keep[i] = keep[i] || i > 0 && keep[i-1] && len(sentences[i-1].values) > 0 && denies(s.text)
		for n := len(heads) - 1; keep[i] && n >= 0; n-- {
			keep[heads[n]] = true
		}
		heads, p.values = append(heads, i), append(p.values, s.values...)
	}

	var forms [levels]strings.Builder
	for i := 0; i < len(sentences); i++ {
		s, times := sentences[i], 1
		if forms[original].WriteString(s.text); s.blank() {
			continue
		}
		tidied, tightened, kept := s.rewritten(tidy), s.rewritten(tight), keep[i]
		opensLine := i == 0 || sentences[i-1].endsLine()
		for ; opensLine && s.endsLine() && i+1 < len(sentences) && sentences[i+1].text == s.text; i++ {
			forms[original].WriteString(s.text)
			times++
		}
		forms[tidy].WriteString(repeated(tidied, times))
		forms[tight].WriteString(repeated(tightened, times))
		if kept {
			forms[remnant].WriteString(repeated(tightened, times))
		} else if left := forms[remnant].String(); s.endsLine() && left != "" && !strings.HasSuffix(left, "\n") {
			forms[remnant].WriteByte('\n') // or the next line would run on from this one's start
		}
	}
	for level := range forms {
		p.forms[level] = forms[level].String()
	}
	return p
}

// coincides reports whether a value is a number so small that its having been said shows nothing.
func coincides(value string) bool { return len(value) <= 2 && strings.Trim(value, "0123456789") == "" }

var negations = setOf(`no not never none nor neither cannot t without`) // "t" is the end of "don't"

func denies(text string) bool {
	return slices.ContainsFunc(rank.Words(text), func(word string) bool { return negations[word] })
}

// repeated writes a run of equal lines once, with their number, if that is shorter.
func repeated(line string, times int) string {
	if times == 1 {
		return line
	}
	if note := "[that line " + strconv.Itoa(times) + " times]\n"; len(note) < len(line)*(times-1) {
		return line + note
	}
	return strings.Repeat(line, times)
}

// rewritten spells a sentence tidily or tightly. What is in quotation marks keeps every word.
func (s sentence) rewritten(level int) string {
	if s.tokens == nil {
		return s.text
	}
	var b strings.Builder
	b.Grow(len(s.text))
	b.WriteString(s.lead)
	quoted := false
	for i, t := range s.tokens {
		last := i == len(s.tokens)-1
		quoted = quoted != (strings.Count(t.text, `"`)%2 == 1)
		if level == tight && !quoted && !last && fillers[t.text] && !needed(t.text, s.tokens[i+1].text) {
			continue
		}
		b.WriteString(unbold(t))
		if last && s.endsLine() {
			b.WriteByte('\n')
		} else if t.space != "" {
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// notArticleBefore are words after which "a" is a name, or is what tells "a few" from "few".
var notArticleBefore = setOf(`few little and or is was has to in with from`)

func needed(filler, next string) bool {
	return filler == "a" && (notArticleBefore[next] || next[0] < 'A' || len(next) == 1)
}

// unbold takes Markdown's emphasis from a word, unless the stars may be part of a value, as in a glob.
func unbold(t token) string {
	plain := strings.ReplaceAll(t.text, "**", "")
	if plain == "" || !strings.Contains(plain, t.value) || strings.ContainsAny(t.text, "/`") {
		return t.text
	}
	return plain
}
