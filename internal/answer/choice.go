package answer

import (
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// MostOptions is how many options the letters can name.
const MostOptions = 26

// Letter names the option at an index.
func Letter(index int) string { return string(rune('A' + index)) }

// Choice returns the index of the option that a reply chooses. The options' texts may be nil.
//
// A reply states its choice, as in "the answer is B" or \boxed{B}. Failing that it may imply one,
// as in "I pick B" or by beginning with the letter, and then all that it implies must agree.
func Choice(reply string, texts []string) (index int, found bool) {
	o := make(options, len(texts))
	for n, option := range texts {
		o[n] = bare(withoutMarkup(option))
	}
	end := withoutMarkup(boxesAsWords(lastBytes(reply, markReach)))
	m, found := stated(end, o)
	if !found {
		all := implied(end, o)
		// A first letter that is unsure begins a list of the options, and says nothing.
		if first, begins := atStart(withoutMarkup(firstBytes(reply, markReach)), o); begins && !first.unsure {
			all = append([]mention{{reading: first}}, all...)
		}
		m, found = agreed(all)
	}
	m.unsure = m.unsure || takenBack(end, m, o)
	inRange := len(o) == 0 || m.index < len(o)
	return m.index, found && !m.unsure && inRange
}

var markup = strings.NewReplacer(
	"*", "", "`", "", "__", "", `\(`, "", `\)`, "", `\[`, "", `\]`, "", "$", "", "’", "'",
	"<answer>", "\nanswer: ", "</answer>", "\n", "。", ".",
)

func withoutMarkup(s string) string {
	return strings.TrimSpace(markup.Replace(unstyle(width.Fold.String(s), "")))
}

// boxesAsWords turns each \boxed{B} into a final answer, so that boxes and words are weighed together.
func boxesAsWords(s string) string {
	parts := strings.Split(s, `\boxed`)
	for n := 1; n < len(parts); n++ {
		inside, after, closed := cutAtClosingBrace(strings.TrimPrefix(strings.TrimLeft(parts[n], " "), "{"))
		parts[n] = ""
		if closed {
			parts[n] = "\nFinal answer: " + inside + ".\n" + after
		}
	}
	return strings.Join(parts, "")
}

// A mention is a reading and its place in the reply.
type mention struct {
	reading
	at    int
	final bool // the reply calls it its final answer
}

// stated reads the last statement of a choice. One that differs from an earlier one must be
// a change of mind, or the only one that is called final.
func stated(s string, o options) (last mention, found bool) {
	for _, m := range mentions(s, statement, o) {
		replaces := !found || m.final && !last.final || mindChange.MatchString(s[last.at:m.at])
		m.unsure = m.unsure || !replaces && (last.unsure || m.index != last.index)
		last, found = m, true
	}
	return last, found
}

// agreed is the first of some mentions, which is unsure unless the others name the same option.
func agreed(all []mention) (first mention, found bool) {
	if len(all) == 0 {
		return first, false
	}
	first = all[0]
	first.unsure = slices.ContainsFunc(all, func(m mention) bool { return m.unsure || m.index != first.index })
	return first, true
}

// takenBack reports whether a reply goes on to favour another option than the one that it gave.
func takenBack(s string, given mention, o options) bool {
	rest := s[given.at:]
	later := slices.Concat(endorsed(rest), onLastLine(rest, o))
	if change := mindChange.FindStringIndex(rest); change != nil {
		later = append(later, anyOptions(rest[change[1]:], o)...)
	}
	return slices.ContainsFunc(later, func(m mention) bool { return m.index != given.index })
}
