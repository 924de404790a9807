package answer

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/text"
)

// options are the texts of a case's options, each made [bare]. There are none if the scene does not name them.
type options []string

// bare leaves out what does not tell one option's text from another.
func bare(s string) string { return strings.TrimRight(text.Squeeze(s), ".") }

// A reading is the option that one place in a reply names.
type reading struct {
	index  int
	unsure bool // it names several
}

// opening reads the option that a text begins with: by its letter, or by its text.
func (o options) opening(s string, midSentence bool) (reading, bool) {
	r, isLetter := o.letter(s, midSentence)
	index, isText := o.named(s)
	// An option's text may begin with a letter of its own, as "E. coli" does.
	if isText && (!isLetter || len(o[index]) > 1) {
		// "Rome (C)" gives two answers if Rome is B.
		letter := letterAfterText.FindStringSubmatch(firstBytes(s, len(o[index])+contextReach))
		return reading{index: index, unsure: letter != nil && letter[1] != Letter(index)}, true
	}
	return r, isLetter
}

var (
	// lettered has three groups: a word or a bracket before the letter, the letter, and the rest.
	lettered = regexp.MustCompile(`^(?s)(\(?(?i:option|choice|letter):? +[(\[]?|[(\["']?)([A-Za-z])(.*)`)
	// hedge follows a letter that is one of several, as in "A or B".
	hedge = regexp.MustCompile(`^[)\]]?(?: \([^()\n]*\))?` +
		`(?:,? +(?:or|and)(?: maybe| perhaps| possibly)? +| ?[,;:/&] ?)` +
		`(?:(?i:option|choice) )?(?:\(?[B-HJ-Z](?:[^\pL\pN']|$)|\(?[AI](?:[).,]| \(|$))`)
	// joined follows a letter that is a part of something else, such as Athens, I'm, e.g., X-ray or C++.
	joined          = regexp.MustCompile(`^(?:[\p{Latin}\d+#^_]|['.(-]\pL| ?=)`)
	letterAfterText = regexp.MustCompile(` \((?:(?i:option|choice) )?([A-Z])\)`)
	// reason follows an A that is a letter, and no word.
	reason = regexp.MustCompile(`^ +(?:because|since|as|is|for|which|based|here)\b`)
)

// letter reads the letter that a text begins with.
func (o options) letter(s string, midSentence bool) (r reading, found bool) {
	match := lettered.FindStringSubmatch(s)
	if match == nil || joined.MatchString(match[3]) {
		return r, false
	}
	lead, letter, rest := match[1], rune(match[2][0]), match[3]
	r.index = int(unicode.ToUpper(letter) - 'A')
	hedged := hedge.MatchString(rest)
	// "B. Rome" gives two answers if Rome is C.
	described, isDescribed := o.named(strings.TrimLeft(rest, ")].:- "))
	r.unsure = hedged || isDescribed && described != r.index && !reason.MatchString(rest)

	calledOption := len(lead) > 1
	mayBeWord := letter == 'A' || letter == 'I' || unicode.IsLower(letter)
	if !mayBeWord || calledOption || !strings.HasPrefix(rest, " ") {
		return r, true
	}
	if letter != 'A' {
		return r, hedged
	}
	notTitle := midSentence && !titleWord.MatchString(rest)
	return r, hedged || notTitle || setOff.MatchString(rest) || reason.MatchString(rest)
}

var (
	setOff    = regexp.MustCompile(`^ [-–—(]`)
	titleWord = regexp.MustCompile(`^ \p{Lu}`)
)

// isWhole reports whether a text is one option's, and no more.
func (o options) isWhole(s string) bool {
	index, found := o.named(s)
	return found && len(o[index]) == len(bare(s))
}

// named finds the option whose whole text is the first sentence or clause of a text.
func (o options) named(s string) (index int, found bool) {
	line, _, _ := strings.Cut(s, "\n")
	line = bare(firstBytes(line, longest))
	for n, option := range o {
		rest, starts := cutPrefixFold(line, option)
		if option == "" || !starts || !endsText.MatchString(rest) {
			continue
		}
		switch {
		case !found || len(option) > len(o[index]):
			index, found = n, true
		case len(option) == len(o[index]):
			// Two options have this text.
			return 0, false
		}
	}
	return index, found
}

var endsText = regexp.MustCompile(`^(?:$|[.!](?: |$)|,? (?:because|since)\b| \((?:(?i:option|choice) )?[A-Z]\))`)

func cutPrefixFold(s, prefix string) (rest string, found bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return s, false
	}
	return s[len(prefix):], true
}
