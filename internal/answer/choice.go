package answer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/masterwork/masterwork/internal/text"
)

// MostOptions is how many options the letters can name.
const MostOptions = 26

// choiceReach is how many bytes of a reply's end are searched for its choice.
const choiceReach = 16 << 10

// Letter names the option at an index.
func Letter(index int) string { return string(rune('A' + index)) }

var (
	// announcement comes before a choice. Its group is a word that turns it round.
	announcement = regexp.MustCompile(`(?i)(\b(?:wrong|incorrect|not the|if the|not|n't|never) +)?` + anyOf(
		`\b(?:answer|ans|(?:correct|right|best|final|my) (?:choice|option))"?`+
			`(?: is,?| (?:will|would|should|must) be)?(?:[\s:="]|[-–—] )+`,
		`\b(?:choose|pick|select|go with|going with|it is|it's|it must be):? +`,
		`(?:答案|选)[是为]?[:\s]*`,
	))
	// endorsement comes after one. Its group is the letter.
	endorsement = regexp.MustCompile(`(?:^|[^\pL\pN])\(?([A-Z])\)? is ` +
		`(?:(?:the )?(?:correct|right|best)(?: answer| choice| option| one)?|the answer)(?:[.!,\n]| because| since|$)`)
	// lettered starts with a letter. Its groups are what opens it, the letter, and the rest.
	lettered = regexp.MustCompile(`^(?s)(\(?(?i:option|choice|letter):? +[(\[]?|[(\["']?)([A-Za-z])(.*)`)
	// hedge follows a letter that is only one of several.
	hedge = regexp.MustCompile(`^[)\]]?(?:,? +(?:or|and)(?: maybe| perhaps| possibly)? +| ?[,/&] ?)` +
		`(?:(?i:option|choice) )?(?:\(?[B-HJ-Z](?:[^\pL\pN']|$)|\(?[AI](?:[).,]|$))`)
	// reason follows an A or an I that is a letter, and no word.
	reason = regexp.MustCompile(`^ +(?:because|since|as|is|for|which|based|here)\b`)
	// secondThought is a change of mind that names a letter.
	secondThought = regexp.MustCompile(`(?i:\b(?:wait|actually|correction|on second thought|no,))[^.\n]{0,20}?` +
		`\(?\b([A-Z])\)?(?:[.!\n]|$)`)

	choiceStyles = regexp.MustCompile(`\\(?:text(?:bf)?|math(?:bf|rm)|boxed) *\{([^{}]*)\}`)
	choiceMarkup = strings.NewReplacer(
		"*", "", "`", "", "__", "", `\(`, "", `\)`, "", `\[`, "", `\]`, "", "$", "", "’", "'",
		"<answer>", "\nanswer: ", "</answer>", "\n", "。", ".",
	)
)

// A reading is what one place in a reply says.
type reading struct {
	index  int
	unsure bool // it names several options
}

// options are the texts of a case's options. There are none if the scene does not name them.
type options []string

// Choice returns the index of the option that a reply chooses. The options' texts may be nil.
//
// The last box or announcement counts, as in "the answer is B". Without one, the reply must begin
// or end with the letter, or be an option's text.
func Choice(reply string, texts []string) (index int, found bool) {
	o := make(options, len(texts))
	for n, option := range texts {
		o[n] = bare(plainChoice(option))
	}
	r, found := o.read(reply)
	inRange := len(o) == 0 || r.index < len(o)
	return r.index, found && !r.unsure && inRange
}

func (o options) read(reply string) (r reading, found bool) {
	if b, boxed := lastBox(reply); boxed {
		r, found = o.opening(plainChoice(firstBytes(b.inside, choiceReach)))
		// In "\boxed{A} or \boxed{B}", neither box is the answer.
		r.unsure = r.unsure || !b.closed || boxedBefore.MatchString(lastBytes(b.before, contextReach))
		if found {
			return r, true
		}
	}
	end := plainChoice(lastBytes(reply, choiceReach))
	r, at, found := o.announced(end)
	if !found {
		r, found = o.unannounced(plainChoice(firstBytes(reply, choiceReach)), end)
	}
	for _, changed := range secondThought.FindAllStringSubmatch(end[at:], -1) {
		r.unsure = r.unsure || changed[1] != Letter(r.index)
	}
	return r, found
}

var boxedBefore = regexp.MustCompile(`\\boxed\{[^\n]*\}[$\\() ]*(?:,|or|and)[$\\() ]*$`)

func plainChoice(s string) string {
	s = width.Fold.String(s)
	// One style may stand inside another.
	for range 2 {
		s = choiceStyles.ReplaceAllString(s, "$1")
	}
	return strings.TrimSpace(choiceMarkup.Replace(s))
}

// bare leaves out what does not tell one option's text from another.
func bare(s string) string { return strings.TrimRight(text.Squeeze(s), ".") }

// announced finds the last place that declares a choice, and says where that is.
func (o options) announced(s string) (r reading, at int, found bool) {
	for _, match := range slices.Backward(announcement.FindAllStringSubmatchIndex(s, -1)) {
		turnedRound := match[2] >= 0
		if turnedRound || judges.MatchString(s[match[1]:]) {
			continue
		}
		r, found = o.opening(s[match[1]:])
		if found {
			at = match[1]
			break
		}
	}
	endorsed := endorsement.FindAllStringSubmatchIndex(s, -1)
	if found || len(endorsed) == 0 {
		return r, at, found
	}
	// A reply that weighs each option may call several correct.
	at = endorsed[0][2]
	r.index = int(s[at] - 'A')
	r.unsure = slices.ContainsFunc(endorsed, func(match []int) bool { return s[match[2]] != s[at] }) ||
		listsBefore.MatchString(lastBytes(s[:at], contextReach))
	return r, at, true
}

var listsBefore = regexp.MustCompile(`(?i:\b(?:or|nor|and|if|whether|think|not) +(?:option )?)\(?$`)

// unannounced reads a reply that ends on a line with only a letter, or whose first line alone begins with one.
func (o options) unannounced(start, end string) (reading, bool) {
	lines := strings.Split(end, "\n")
	last := strings.TrimSpace(lines[len(lines)-1])
	lastOfList := len(lines) > 1 && onlyLetter.MatchString(lines[len(lines)-2])
	if r, found := o.letter(last); found && onlyLetter.MatchString(last) && !lastOfList {
		return r, true
	}
	if index, whole := o.named(start); whole && len(o[index]) == len(bare(start)) && !onlyLetter.MatchString(start) {
		return reading{index: index}, true
	}
	r, found := o.letter(start)
	// "B is wrong" and "Q works for 3 days" begin with a letter, and do not choose it.
	_, isDescribed := o.named(letterWord.ReplaceAllString(start, ""))
	labels := bracketed.MatchString(start) && !judges.MatchString(start)
	found = found && (setOff.MatchString(start) || labels || isDescribed)
	for _, line := range lines[1:] {
		other, listed := o.letter(strings.TrimSpace(line))
		r.unsure = r.unsure || listed && other.index != r.index
	}
	return r, found
}

const letterPattern = `^ *(?:(?i:option|choice):? +)?[(\[]?[A-Za-z]`

var (
	onlyLetter = regexp.MustCompile(letterPattern + `[)\]. ]*$`)
	letterWord = regexp.MustCompile(letterPattern + `[)\]]? +`)
	bracketed  = regexp.MustCompile(letterPattern + `[)\]]`)
	judges     = regexp.MustCompile(letterPattern + `[)\]] +(?:is|was|seems|looks|can|could|would|might|may|does|says)`)
	setOff     = regexp.MustCompile(letterPattern + `[)\]]?(?:$| *\n|[.:,]| +[-–—(]| because\b)`)
)

// opening reads the choice that a text begins with: a letter, or an option's text.
func (o options) opening(s string) (reading, bool) {
	r, isLetter := o.letter(s)
	index, isText := o.named(s)
	// An option's text may begin with a letter of its own, as "E. coli" does.
	if isText && (!isLetter || len(o[index]) > 1) {
		return reading{index: index}, true
	}
	return r, isLetter
}

// letter reads the letter that a text begins with.
func (o options) letter(s string) (r reading, found bool) {
	match := lettered.FindStringSubmatch(s)
	if match == nil {
		return r, false
	}
	opened, letter, rest := match[1] != "", match[2], match[3]
	r.index = int(unicode.ToUpper(rune(letter[0])) - 'A')
	r.unsure = hedge.MatchString(rest)
	described, isDescribed := o.named(strings.TrimLeft(rest, ")].:- "))
	// "B. Rome" gives two answers if Rome is C.
	r.unsure = r.unsure || isDescribed && described != r.index && !reason.MatchString(rest)

	next, _ := utf8.DecodeRuneInString(rest)
	mayBeWord := letter == "A" || letter == "I" || unicode.IsLower(rune(letter[0]))
	switch {
	case rest == "":
		return r, true
	case unicode.Is(unicode.Latin, next), unicode.IsDigit(next), joined.MatchString(rest):
		return r, false
	case next == ' ' && mayBeWord && (!opened || match[1] == "(" || match[1] == `"`):
		isSetOff := strings.HasPrefix(rest, " (") || strings.HasPrefix(rest, " - ")
		return r, r.unsure && hedge.MatchString(rest) || isSetOff || letter == "A" && reason.MatchString(rest)
	}
	return r, true
}

// joined follows a letter that is a part of something else, such as I'm, e.g., X-ray or C++.
var joined = regexp.MustCompile(`^(?:['.-]\pL|[+#^_]| ?=)`)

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

var endsText = regexp.MustCompile(`^(?:$|[.!](?: |$)|,? (?:because|since)\b)`)

func cutPrefixFold(s, prefix string) (rest string, found bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return s, false
	}
	return s[len(prefix):], true
}
