package compress

import (
	"strconv"
	"strings"
)

// fillers can go without changing what a sentence claims. No negation, quantifier, modal or tense is among them.
var fillers = setOf(`the The a an please Please kindly Kindly basically Basically actually Actually,
	Certainly! Sure! Great!`)

// prosePassage makes the forms of a paragraph. Its remnant has the sentences
// that [choose] kept, and a gap for each run of others.
func prosePassage(sentences []sentence) *passage {
	p := &passage{}
	for _, s := range sentences {
		p.values = append(p.values, s.values...)
	}
	owed := "" // the gap for what has been dropped since the last kept sentence
	var forms [levels]strings.Builder
	for i := 0; i < len(sentences); i++ {
		s := sentences[i]
		forms[original].WriteString(s.text)
		if s.blank() {
			continue
		}
		tidied, tightened := s.rewritten(tidy), s.rewritten(tight)
		times := 1
		opensLine := i == 0 || sentences[i-1].endsLine()
		for ; opensLine && s.endsLine() && i+1 < len(sentences) && sentences[i+1].text == s.text; i++ {
			forms[original].WriteString(s.text)
			times++
		}
		forms[tidy].WriteString(repeated(tidied, times))
		forms[tight].WriteString(repeated(tightened, times))
		switch {
		case s.keep:
			forms[remnant].WriteString(owed + repeated(tightened, times))
			owed = ""
		case s.endsLine():
			owed = gapLine
		default:
			owed = gap + " "
		}
	}
	if forms[remnant].Len() > 0 {
		forms[remnant].WriteString(owed)
	}
	for level := range forms {
		p.forms[level] = forms[level].String()
	}
	if len(p.forms[remnant]) >= len(p.forms[tight]) { // the gaps cost more than what they stand for
		p.forms[remnant] = p.forms[tight]
	}
	return p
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
		if level == tight && !quoted && !last && fillers[t.text] && !needed(t.text, s.tokens[i+1].text, i == 0) {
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

func needed(filler, next string, opens bool) bool {
	if filler == "A" && !opens { // as in "Plan A"
		return true
	}
	return (filler == "a" || filler == "A") && (notArticleBefore[next] || next[0] < 'A' || len(next) == 1)
}

// unbold takes Markdown's emphasis from a word, unless the stars may be part of a value, as in a glob.
func unbold(t token) string {
	plain := strings.ReplaceAll(t.text, "**", "")
	if plain == "" || !strings.Contains(plain, t.value) || strings.ContainsAny(t.text, "/`") {
		return t.text
	}
	return plain
}
