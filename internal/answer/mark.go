package answer

import (
	"regexp"
	"strings"
)

// markReach is how many bytes of a reply's end are searched for a marked answer.
const markReach = 16 << 10

// A mark is a place where a reply says that it gives its answer.
type mark struct {
	stated string // the words that give it; empty if there is no mark
	rest   string
	// isLabel is set for a plain "Answer:", which some models put before all their working.
	isLabel bool
}

var (
	// beforeAnswer ends the text before the word "answer", where that begins a sentence such as "So the answer is".
	// "The wrong answer" and "Step 1 answer" do not.
	beforeAnswer = regexp.MustCompile(`(?i)(?:^|[.!\n]|[,;] )[\s#*>_-]*(?:(?:so|thus|therefore|hence),? )?` +
		`(?:the |my )?\**(?:final |correct )?$`)
	afterAnswer = regexp.MustCompile(`(?i)^\**(?: is:?|:)(?:\*\*)?\s*`)
	// notStated is a numbered step, or an answer that holds only if something does and is followed by another.
	notStated = regexp.MustCompile(`^` + anyOf(
		`1[.)] +\S(?s:.*)\n *2[.)] `,
		`[^.\n]*\bif\b[^.\n]*(?:\. |\n|\bbut\b)\D*\d`,
	))
	// endsAnswer ends the words that state an answer. The "as" of "twice as many" does not.
	endsAnswer = regexp.MustCompile(anyOf(
		`[.!]\**(?:\s|$)|\n| \(`,
		`,? (?:not|because|since|which)\b`,
		`, as\b| as (?:the|there|it|he|she|they|we|each|shown)\b`,
	))
	// endsInOperator comes before a bracket that is a part of the calculation.
	endsInOperator = regexp.MustCompile(` [-+*/×÷]$`)
	// valueFirst is words that begin with a number, and do not work it out.
	valueFirst = regexp.MustCompile(`^[^\pL\d]*[\d\\][^=]*$`)
	// finalLine is "#### 18" on a line of its own. With more words, it is a heading.
	finalLine = regexp.MustCompile(`^#### *(\S+) *(?:\n|$)`)
	// inField is a JSON field or a tag that is named answer. One of its groups is the value.
	inField = regexp.MustCompile(`(?i)^` + anyOf(
		`(?:"|final_)answer": *(?:"([^"\n]*)"|(-?\d[\d.eE+-]*)\s*(?:,\s|,"|\}))`,
		`<answer>([^<]*)</answer>`,
	))
	// inInnerObject starts in a JSON object that lies inside another value, as one step among several does.
	inInnerObject = regexp.MustCompile(`^[^{}]*\}\s*[,\]}]`)
)

func lastMark(reply string) mark {
	reply = lastBytes(reply, markReach)
	for end := len(reply); ; {
		word := max(strings.LastIndex(reply[:end], "nswer"), strings.LastIndex(reply[:end], "NSWER")) - 1
		hashes := strings.LastIndex(reply[:end], "####")
		end = max(word, hashes)
		if end < 0 {
			return mark{}
		}
		if match := finalLine.FindStringSubmatch(reply[end:]); match != nil {
			return mark{stated: match[1], rest: reply[end+len(match[0]):]}
		}
		if end != word {
			continue
		}
		m := markAt(reply, word)
		if m.stated != "" {
			return m
		}
	}
}

// markAt reads what the word "answer" marks at one place, which may be nothing.
func markAt(reply string, word int) mark {
	for _, opening := range []string{`"`, "<", "final_"} {
		if strings.HasSuffix(reply[:word], opening) {
			return fieldAt(reply[word-len(opening):])
		}
	}
	before, after := lastBytes(reply[:word], contextReach), reply[word+len("answer"):]
	link := afterAnswer.FindString(after)
	after = after[len(link):]
	if link == "" || !beforeAnswer.MatchString(before) || notStated.MatchString(firstBytes(after, longest)) {
		return mark{}
	}
	m := cutAnswer(after)
	m.isLabel = !strings.Contains(link, " is") && !strings.HasSuffix(strings.ToLower(before), "final ")
	return m
}

// fieldAt reads the field that a text begins with, such as "answer": "8" or <answer>8</answer>.
// One that holds more than a number marks nothing.
func fieldAt(s string) mark {
	match := inField.FindStringSubmatch(s)
	if match == nil || inInnerObject.MatchString(firstBytes(s, longest)) {
		return mark{}
	}
	stated := strings.TrimSpace(strings.Join(match[1:], ""))
	if formula(stated) == nil {
		return mark{}
	}
	return mark{stated: stated, rest: s[len(match[0]):]}
}

func cutAnswer(s string) mark {
	for _, end := range endsAnswer.FindAllStringIndex(firstBytes(s, longest), -1) {
		m := mark{stated: s[:end[0]], rest: s[end[0]:]}
		// In "She sells 9 eggs which earn her $18", the answer is still to come.
		describes := strings.HasPrefix(m.rest, " which") && !valueFirst.MatchString(m.stated)
		if !describes && !endsInOperator.MatchString(m.stated) {
			return m
		}
	}
	return mark{stated: s}
}
