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
	afterAnswer = regexp.MustCompile(`(?i)^\**(?: is:?|:)(?:\*\*)?\s*`)
	// notStated is a numbered step, or an answer that holds only if something does.
	notStated = regexp.MustCompile(`^(?:\d+[.)] +\S.*\n+ *\d+[.)] |[^.\n]*\bif\b)`)
	// concluded ends words that work an answer out, as "3 more than 15, so 18" does.
	concluded = regexp.MustCompile(`\b(?:so|is|or|get|gives) [^ ]*\d[^ ]*$`)
	// bold is a number in bold, perhaps with its unit. A heading such as **Step 3** is none.
	bold = regexp.MustCompile(`\*\*[^*\pL\d\n]{0,3}\d[^*:\n]{0,30}\*\*`)
	// endsAnswer ends the words that state an answer.
	endsAnswer = regexp.MustCompile(`[.!]\**(?:\s|$)|\n|,? (?:not|because|since)\b|, (?:as|which)\b| \(`)
	// finalLine is "#### 18" on a line of its own. With more words, it is a heading.
	finalLine = regexp.MustCompile(`^#### *(\S+) *(?:\n|$)`)
	// mindChange is a word after which an earlier answer may no longer stand.
	mindChange = regexp.MustCompile(`(?i)\b` + anyOf(
		`wait[,.!…]|actually(?:,| no\b)|correction\b|oops|no,|on second thought|on reflection`,
		`let me re(?:consider|calculate|do|think)|i made an? (?:mistake|error)`,
		`that(?:'s| is) (?:wrong|not right|incorrect)`,
	))
)

// markedNumber reads the last answer that a reply marks, as in "Answer: 8".
// The value is nil if the reply goes on to change its mind.
func markedNumber(reply string) (value *big.Rat, found bool) {
	reply = lastBytes(reply, markReach)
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
	if stressed := bold.FindAllString(stated, 2); len(stressed) == 1 {
		return formula(stressed[0])
	}
	if concluded.MatchString(lastBytes(stated, reach)) {
		return numberAtEnd(stated)
	}
	return nil
}

// stressesAnother reports whether the last number in bold is not this one, as when a check follows the answer.
func stressesAnother(reply string, value *big.Rat) bool {
	if !strings.Contains(reply, "**") {
		return false
	}
	all := bold.FindAllString(lastBytes(reply, longest), -1)
	if all == nil {
		return false
	}
	stressed := formula(all[len(all)-1])
	return stressed != nil && stressed.Cmp(value) != 0
}

// lastMark returns the words that state the last marked answer, and what follows them.
func lastMark(reply string) (stated, rest string) {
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
		if end != word || !beforeAnswer.MatchString(lastBytes(reply[:end], contextReach)) {
			continue
		}
		rest = reply[end+len("answer"):]
		if mark := afterAnswer.FindString(rest); mark != "" && !notStated.MatchString(rest[len(mark):]) {
			return cutAnswer(rest[len(mark):])
		}
	}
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
