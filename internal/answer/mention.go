package answer

import (
	"regexp"
	"slices"
	"strings"
)

// These find the places where a reply names an option.

var (
	// statement comes before a choice that the reply states.
	statement = regexp.MustCompile(`(?i)` + anyOf(
		`\b(?:final )?(?:answer|ans|(?:correct|right|best|final|my) (?:choice|option))(?: to (?:this|the) question)?"?`+
			`(?:(?: is| (?:will|would|should|must) be)[,:]?`+adverbs+`| ?[:=]| [-–—] | *\n)[\s">]*`,
		`答案[是为:]+\s*`,
	))
	// hint comes before one that it implies.
	hint = regexp.MustCompile(`(?i)` + anyOf(
		`\b(?:choose|pick|select|go with|going with|it is|it's|it must be):? +`,
		`\b(?:answer|ans) +`,
		`\b(?:so|thus|therefore|hence),? +`,
		`选`,
	))
	// hypothetical matches a sentence so far, whose choice is not the reply's own.
	hypothetical = regexp.MustCompile(`(?i)(?:n't|\b(?:wrong|incorrect|not|never|nor|if|whether|might|` +
		`people|\w{2,} would say|tempting|at first))\b[^.!?\n]*$`)
	// saysNo and saysWrong match from an option to the words in its sentence that rule something out.
	saysNo    = regexp.MustCompile(`(?i)^.{3}[^.!?\n]*[,:-] (?:so )?no(?:$| ?[^\pL ])`)
	saysWrong = regexp.MustCompile(`(?i)^.{3}[^.!?\n]*\bis (?:wrong|incorrect)\b`)
	// newSubject begins a clause that may be about another option.
	newSubject = regexp.MustCompile(`;|\b(?:and|because|since|but|while|whereas)\b`)
	// conclusion starts a new clause, which an earlier "not" or "if" does not reach.
	conclusion = regexp.MustCompile(`(?i)^.*(?:[,;] (?:so|thus|therefore|hence|and so|but)\b|` +
		`^(?:since|as|because|while|although|though)\b.*,)`)
)

const adverbs = `(?: (?:therefore|thus|then|clearly|definitely|probably|(?:most )?likely|actually|indeed),?)?`

// mentions reads the option after each match of a cue.
func mentions(s string, cue *regexp.Regexp, o options) (found []mention) {
	for _, match := range cue.FindAllStringIndex(s, -1) {
		words, rest := s[match[0]:match[1]], firstBytes(s[match[1]:], longest)
		if isHypothetical(s[:match[0]], words) || discussed.MatchString(rest) {
			continue
		}
		// In the middle of a sentence, the word "a" has no capital.
		midSentence := cue == statement && !strings.ContainsAny(words, ":=\n\"")
		r, names := o.opening(rest, midSentence)
		if cue == hint {
			// "It is 4" and "it is O(n)" may be about anything.
			r, names = o.letter(rest, false)
			names = names && endsHint.MatchString(rest) && !dismissed(rest)
		}
		if names {
			r.unsure = r.unsure || startsList(rest, o)
			found = append(found, mention{r, match[0], strings.HasPrefix(strings.ToLower(words), "final")})
		}
	}
	return found
}

var endsHint = regexp.MustCompile(`^(?:(?i:option|choice) )?\(?[A-Z](?:\)|[.!,:\n]|$| [-–—(]| because\b| or\b)`)

func isHypothetical(before, cue string) bool {
	const longestSentence = 200
	before = lastBytes(before, longestSentence)
	sentence := before[strings.LastIndexAny(before, ".!?\n")+1:] + cue
	return hypothetical.MatchString(conclusion.ReplaceAllString(strings.TrimSpace(sentence), ""))
}

// dismissed reports whether a text starts with an option that its own sentence rules out,
// as in "A) Paris is in France, so no."
func dismissed(s string) bool {
	wrong := saysWrong.FindString(s)
	return saysNo.MatchString(s) || wrong != "" && !newSubject.MatchString(wrong)
}

// startsList reports whether the second line of a text begins with a letter, as the first does.
func startsList(s string, o options) bool {
	_, rest, _ := strings.Cut(s, "\n")
	_, isLetter := o.letter(rest, false)
	return isLetter && labelling.MatchString(s) && listItem.MatchString(rest)
}

func implied(s string, o options) []mention {
	return slices.Concat(mentions(s, hint, o), endorsed(s), onLastLine(s, o))
}

// endorsement is "B is correct" and the like. Its group is the letter.
var endorsement = regexp.MustCompile(`(?:^|[^\pL\pN])\(?([A-Z])\)? is ` +
	`(?:(?:the )?(?:correct|right|best)(?: answer| choice| option| one)?|the answer)(?:[.!,\n]| because| since|$)`)

func endorsed(s string) (found []mention) {
	for _, match := range endorsement.FindAllStringSubmatchIndex(s, -1) {
		at := match[2]
		if isHypothetical(s[:at], "") {
			continue
		}
		oneOfSeveral := orBefore.MatchString(lastBytes(s[:at], contextReach))
		found = append(found, mention{reading: reading{int(s[at] - 'A'), oneOfSeveral}, at: at})
	}
	return found
}

var (
	orBefore = regexp.MustCompile(`\b[A-Z]\)? (?:or|and) (?i:option )?\(?$`)
	// looseLetter is a capital on its own, other than the words A and I.
	looseLetter = regexp.MustCompile(`(?:^|[^\pL\pN])([B-HJ-Z](?:[^\pL\pN]|$)|A(?:[).]|$))`)
)

// anyOptions finds every option whose letter or text stands anywhere in a text.
func anyOptions(s string, o options) (found []mention) {
	for n, option := range o {
		// A short text, such as 4 or "no", could be there by chance.
		if len(option) > 3 && strings.Contains(s, option) {
			found = append(found, mention{reading: reading{index: n}})
		}
	}
	for _, match := range looseLetter.FindAllStringSubmatch(s, -1) {
		found = append(found, mention{reading: reading{index: int(match[1][0] - 'A')}})
	}
	return found
}

// These are the ways in which a line may begin with a letter.
const firstLetter = `^ *(?:(?i:option|choice):? +)?[(\[]?[A-Za-z]`

var (
	alone      = regexp.MustCompile(firstLetter + `[)\]. ]*$`)
	beforeText = regexp.MustCompile(firstLetter + `[)\]]? +`)
	listItem   = regexp.MustCompile(`^\(?[A-Z][).] `)
	// labelling is "B. Rome" or "B) Rome", and discussed is "(B) is wrong".
	labelling = regexp.MustCompile(firstLetter + `(?:[)\].:,]|$| *\n| +[-–—(]| because\b)`)
	discussed = regexp.MustCompile(firstLetter + `[)\]] +(?:is|was|seems|looks|can|could|would|might|may|does|says)`)
)

// onLastLine reads a last line that is a letter, or a letter and its option's text, unless that ends a list.
func onLastLine(s string, o options) []mention {
	above, last := "", s
	if at := strings.LastIndex(s, "\n"); at >= 0 {
		above, last = strings.TrimSpace(s[:at]), strings.TrimSpace(s[at:])
	}
	previous := strings.TrimSpace(above[strings.LastIndex(above, "\n")+1:])
	endsList := alone.MatchString(previous) || listItem.MatchString(previous)
	r, isLetter := o.letter(last, false)
	described := listItem.MatchString(last) && o.isWhole(last[len(listItem.FindString(last)):])
	if endsList || !isLetter || !alone.MatchString(last) && !described {
		return nil
	}
	return []mention{{reading: r, at: len(above)}}
}

// atStart reads a reply that is an option's text, or that begins with a letter as no other of its lines does.
func atStart(s string, o options) (reading, bool) {
	if index, _ := o.named(s); o.isWhole(s) {
		return reading{index: index}, true
	}
	// "B is wrong" and "Q works for 3 days" begin with a letter, and do not choose it.
	_, beforeOption := o.named(beforeText.ReplaceAllString(s, ""))
	if !beforeOption && (!labelling.MatchString(s) || discussed.MatchString(s) || dismissed(s)) {
		return reading{}, false
	}
	r, found := o.letter(s, false)
	for line := range strings.Lines(s) {
		other, listed := o.letter(strings.TrimSpace(line), false)
		r.unsure = r.unsure || listed && other.index != r.index
	}
	return r, found
}
