package answer

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// MostOptions is how many options the letters can name.
const MostOptions = 26

// choiceReach is how many bytes at each end of a reply are searched for its choice.
const choiceReach = 16 << 10

// Letter names the option at an index.
func Letter(index int) string { return string(rune('A' + index)) }

// Choice returns the index of the option that a reply chooses. The options' texts may be nil.
//
// The last box or announcement counts, as in "the answer is B". Without one, the reply must begin
// or end with the letter, or be an option's text.
func Choice(reply string, texts []string) (index int, found bool) {
	o := make(options, len(texts))
	for n, option := range texts {
		o[n] = bare(withoutMarkup(option))
	}
	r, found := boxedChoice(reply, o)
	if !found {
		r, found = unboxedChoice(reply, o)
	}
	inRange := len(o) == 0 || r.index < len(o)
	return r.index, found && !r.unsure && inRange
}

var markup = strings.NewReplacer(
	"*", "", "`", "", "__", "", `\(`, "", `\)`, "", `\[`, "", `\]`, "", "$", "", "’", "'",
	"<answer>", "\nanswer: ", "</answer>", "\n", "。", ".",
)

func withoutMarkup(s string) string {
	return strings.TrimSpace(markup.Replace(unstyle(width.Fold.String(s), "")))
}

// otherBox ends the text before the second box of "\boxed{A} or \boxed{B}".
var otherBox = regexp.MustCompile(`\\boxed\{[^\n]*\}[$\\() ]*(?:,|or|and)[$\\() ]*$`)

func boxedChoice(reply string, o options) (r reading, found bool) {
	b, boxed := lastBox(reply)
	if !boxed {
		return r, false
	}
	r, found = o.opening(withoutMarkup(firstBytes(b.inside, choiceReach)))
	r.unsure = r.unsure || !b.closed || otherBox.MatchString(lastBytes(b.before, contextReach))
	return r, found
}

// secondThought is a change of mind, as in "Wait, B." Its group is the letter.
var secondThought = regexp.MustCompile(`(?i:\b(?:wait|actually|correction|on second thought|no,))[^.\n]{0,20}?` +
	`\(?\b([A-Z])\)?(?:[.!\n]|$)`)

func unboxedChoice(reply string, o options) (reading, bool) {
	end := withoutMarkup(lastBytes(reply, choiceReach))
	r, at, found := announced(end, o)
	if !found {
		r, at, found = endorsed(end)
	}
	if !found {
		r, found = onLastLine(end, o)
	}
	if !found {
		r, found = atStart(withoutMarkup(firstBytes(reply, choiceReach)), o)
	}
	for _, changed := range secondThought.FindAllStringSubmatch(end[at:], -1) {
		r.unsure = r.unsure || changed[1] != Letter(r.index)
	}
	return r, found
}

// announcement comes before a choice. Its group is a word that turns it round, as in "the wrong answer is".
var announcement = regexp.MustCompile(`(?i)(\b(?:wrong|incorrect|not the|if the|not|n't|never) +)?` + anyOf(
	`\b(?:answer|ans|(?:correct|right|best|final|my) (?:choice|option))"?`+
		`(?: is,?| (?:will|would|should|must) be)?(?:[\s:="]|[-–—] )+`,
	`\b(?:choose|pick|select|go with|going with|it is|it's|it must be):? +`,
	`(?:答案|选)[是为]?[:\s]*`,
))

// announced reads the last announcement that names an option, and says where that is.
func announced(s string, o options) (r reading, at int, found bool) {
	for _, match := range slices.Backward(announcement.FindAllStringSubmatchIndex(s, -1)) {
		turnedRound, rest := match[2] >= 0, s[match[1]:]
		if turnedRound || discussed.MatchString(rest) {
			continue
		}
		if r, found := o.opening(rest); found {
			return r, match[1], true
		}
	}
	return r, 0, false
}

var (
	// endorsement is "B is correct" and the like. Its group is the letter.
	endorsement = regexp.MustCompile(`(?:^|[^\pL\pN])\(?([A-Z])\)? is ` +
		`(?:(?:the )?(?:correct|right|best)(?: answer| choice| option| one)?|the answer)(?:[.!,\n]| because| since|$)`)
	// doubt ends the text before an endorsement that is none, as in "neither A nor B is correct".
	doubt = regexp.MustCompile(`(?i:\b(?:or|nor|and|if|whether|think|not) +(?:option )?)\(?$`)
)

// endorsed is unsure unless all the endorsements agree, since a reply that weighs each option may call several correct.
func endorsed(s string) (r reading, at int, found bool) {
	matches := endorsement.FindAllStringSubmatchIndex(s, -1)
	if matches == nil {
		return r, 0, false
	}
	at = matches[0][2]
	r.index = int(s[at] - 'A')
	differs := func(match []int) bool { return s[match[2]] != s[at] }
	r.unsure = slices.ContainsFunc(matches, differs) || doubt.MatchString(lastBytes(s[:at], contextReach))
	return r, at, true
}

// These are the ways in which a line may begin with a letter.
const firstLetter = `^ *(?:(?i:option|choice):? +)?[(\[]?[A-Za-z]`

var (
	alone      = regexp.MustCompile(firstLetter + `[)\]. ]*$`)
	beforeText = regexp.MustCompile(firstLetter + `[)\]]? +`)
	// labelling is "B. Rome" or "B) Rome", and discussed is "(B) is wrong".
	labelling = regexp.MustCompile(firstLetter + `(?:[)\].:,]|$| *\n| +[-–—(]| because\b)`)
	discussed = regexp.MustCompile(firstLetter + `[)\]] +(?:is|was|seems|looks|can|could|would|might|may|does|says)`)
)

// onLastLine reads a letter that has the last line to itself, unless that ends a list of letters.
func onLastLine(s string, o options) (r reading, found bool) {
	lines := strings.Split(s, "\n")
	last := lines[len(lines)-1]
	endsList := len(lines) > 1 && alone.MatchString(lines[len(lines)-2])
	if endsList || !alone.MatchString(last) {
		return r, false
	}
	return o.letter(strings.TrimSpace(last))
}

// atStart reads a reply that is an option's text, or that begins with a letter as no other of its lines does.
func atStart(s string, o options) (reading, bool) {
	if index, found := o.named(s); found && len(o[index]) == len(bare(s)) {
		return reading{index: index}, true
	}
	// "B is wrong" and "Q works for 3 days" begin with a letter, and do not choose it.
	_, beforeOption := o.named(beforeText.ReplaceAllString(s, ""))
	if !beforeOption && (!labelling.MatchString(s) || discussed.MatchString(s)) {
		return reading{}, false
	}
	r, found := o.letter(s)
	for line := range strings.Lines(s) {
		other, listed := o.letter(strings.TrimSpace(line))
		r.unsure = r.unsure || listed && other.index != r.index
	}
	return r, found
}
