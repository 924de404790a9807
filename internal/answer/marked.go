package answer

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
)

// markReach is how many bytes of a reply's end are searched for a marked answer.
const markReach = 16 << 10

var (
	// beforeAnswer ends the text before the word "answer", where that begins a sentence such as "So the answer is".
	// "The wrong answer" and "Step 1 answer" do not.
	beforeAnswer = regexp.MustCompile(`(?i)(?:^|[.!\n]|[,;] )[\s#*>_-]*(?:(?:so|thus|therefore|hence),? )?` +
		`(?:the |my )?\**(?:final |correct )?$`)
	afterAnswer = regexp.MustCompile(`(?i)^\**(?: is:?|:| *\n)(?:\*\*)?\s*`)
	// inField is a JSON field or a tag that is named answer. One of its groups is the value.
	inField = regexp.MustCompile(`(?i)^` + anyOf(
		`(?:"|final_)answer": *(?:"([^"\n]*)"|(-?\d[\d.eE+-]*)\s*(?:,\s|,"|\}))`,
		`<answer>([^<]*)</answer>`,
	))
	// notStated is a numbered step, or an answer that holds only if something does and is followed by another.
	notStated = regexp.MustCompile(`^(?:1[.)] +\S(?s:.*)\n *2[.)] |[^.\n]*\bif\b[^.\n]*(?:\. |\n)\D*\d)`)
	// concluded ends words that work an answer out, as "3 more than 15, so 18" does.
	concluded = regexp.MustCompile(`\b(?:so|that is|or|we get|giving) [^ ]*\d[^ ]*$`)
	// endsAnswer ends the words that state an answer. The "as" of "twice as many" does not.
	endsAnswer = regexp.MustCompile(anyOf(
		`[.!]\**(?:\s|$)|\n| \(`,
		`,? (?:not|because|since|which)\b`,
		`, as\b| as (?:the|there|it|he|she|they|we|each|shown)\b`,
	))
	// finalLine is "#### 18" on a line of its own. With more words, it is a heading.
	finalLine = regexp.MustCompile(`^#### *(\S+) *(?:\n|$)`)
	// mindChange is a word after which an earlier answer may no longer stand.
	// The "No," after a colon or a dash only rules out an item of a list.
	mindChange = regexp.MustCompile(`(?i)` + anyOf(
		`\b(?:wait[,.!…]|actually(?:,| no[,.])|correction\b|oops|on second thought|on reflection)`,
		`(?:^|\n|[^:-] )no,`,
		`\b(?:let me re(?:consider|calculate|do|think)|i made an? (?:mistake|error))`,
		`\bthat(?:'s| is) (?:wrong|not right|incorrect)`,
	))

	// valueFirst is words that begin with a number, and do not work it out.
	valueFirst = regexp.MustCompile(`^[^\pL\d]*[\d\\][^=]*$`)
	// working is a text that calculates or concludes a number.
	working = regexp.MustCompile(`(?i)(?:=|\b(?:so|thus|therefore|hence|in total)\b)[^\n]*\d`)
	// aside is a word that begins a remark on an answer that has been given.
	aside = regexp.MustCompile(`(?i)\b(?:check|verif|explanation|reasoning|breakdown|here(?:'s| is) how|note\b)`)
)

// markedNumber reads the last answer that a reply marks, as in "Answer: 8".
// The value is nil if that has several numbers, or if the reply goes on to change its mind.
func markedNumber(reply string) (value *big.Rat, found bool) {
	stated, rest := lastMark(reply)
	if stated == "" {
		return nil, false
	}
	value = formula(stated)
	if value == nil && len(literalsIn(plain(firstBytes(stated, longest)))) < 2 {
		return nil, false
	}
	if value == nil {
		value = oneOfSeveral(stated)
	}
	if changesMind(rest) {
		return nil, true
	}
	return value, true
}

// oneOfSeveral picks the answer from a sentence with several numbers, or is nil.
func oneOfSeveral(stated string) *big.Rat {
	stressed, _ := inBold(firstBytes(stated, longest))
	if len(stressed) == 1 && isAmong(stressed[0], stated) {
		return stressed[0]
	}
	if concluded.MatchString(lastBytes(stated, reach)) {
		return numberAtEnd(stated)
	}
	return nil
}

// leavesStanding reports whether the text after a box neither takes its value back nor marks another.
func leavesStanding(after string, boxed *big.Rat) bool {
	later, found := markedNumber(after)
	switch {
	case changesMind(after):
		return false
	case !found:
		return true
	case later != nil:
		return later.Cmp(boxed) == 0
	}
	stated, _ := lastMark(after)
	return isAmong(boxed, stated)
}

// lastMark returns the words that state the last marked answer, and what follows them.
func lastMark(reply string) (stated, rest string) {
	reply = lastBytes(reply, markReach)
	for end := len(reply); ; {
		word := max(strings.LastIndex(reply[:end], "nswer"), strings.LastIndex(reply[:end], "NSWER")) - 1
		hashes := strings.LastIndex(reply[:end], "####")
		end = max(word, hashes)
		if end < 0 {
			return "", ""
		}
		if match := finalLine.FindStringSubmatch(reply[end:]); match != nil {
			return match[1], reply[end+len(match[0]):]
		}
		if end != word {
			continue
		}
		stated, rest = markedAt(reply, word)
		if stated != "" {
			return stated, rest
		}
	}
}

// markedAt is [lastMark] for the word "answer" at one place. It gives nothing if that word marks no answer.
func markedAt(reply string, word int) (stated, rest string) {
	for _, opening := range []string{`"`, "<", "final_"} {
		if strings.HasSuffix(reply[:word], opening) {
			return fieldAt(reply[word-len(opening):])
		}
	}
	before, after := lastBytes(reply[:word], contextReach), reply[word+len("answer"):]
	mark := afterAnswer.FindString(after)
	after = after[len(mark):]
	if mark == "" || !beforeAnswer.MatchString(before) || notStated.MatchString(firstBytes(after, longest)) {
		return "", ""
	}
	stated, rest = cutAnswer(after)
	isLabel := !strings.Contains(mark, " is") && !strings.HasSuffix(strings.ToLower(before), "final ")
	if isLabel && beginsWorking(stated, firstBytes(rest, longest)) {
		return "", ""
	}
	return stated, rest
}

// fieldAt reads the field that a text begins with, such as "answer": "8" or <answer>8</answer>.
func fieldAt(s string) (stated, rest string) {
	match := inField.FindStringSubmatch(s)
	if match == nil {
		return "", ""
	}
	return strings.TrimSpace(strings.Join(match[1:], "")), s[len(match[0]):]
}

// beginsWorking reports whether the words after "Answer:" are only the first step, as in
// "Answer: She has 9 eggs. So she makes $18."
func beginsWorking(stated, rest string) bool {
	onlyValue := valueFirst.MatchString(stated) && formula(stated) != nil
	stressed, _ := inBold(firstBytes(stated, longest))
	standsOut := onlyValue || len(stressed) > 0
	return !standsOut && working.MatchString(rest) && !aside.MatchString(rest)
}

func cutAnswer(s string) (stated, rest string) {
	if end := endsAnswer.FindStringIndex(firstBytes(s, longest)); end != nil {
		return s[:end[0]], s[end[0]:]
	}
	return s, ""
}

// changesMind reports whether the text after an answer takes it back, and goes on to some number.
func changesMind(rest string) bool {
	last := strings.LastIndexFunc(firstBytes(rest, markReach), unicode.IsDigit)
	return last >= 0 && mindChange.MatchString(rest[:last])
}
