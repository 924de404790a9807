package compress

import (
	"iter"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// passageBytes is the length at which a long paragraph is parted.
const passageBytes = 800

// A sentence is a piece of prose, or a block that must stay in one piece. Joined, a text's sentences are that text.
type sentence struct {
	text   string
	lead   string  // the indent and bullet, if it opens a line
	tokens []token // none if it is blank, or must stay as it is
	values []string
	depth  int // a line belongs to the last one that is less deep

	verbatim bool // not plainly prose, so never changed
	keep     bool // when its passage is pruned
}

func (s sentence) blank() bool { return strings.Trim(s.text, jsonSpace) == "" }

func (s sentence) endsLine() bool { return strings.HasSuffix(s.text, "\n") }

func sentencesOf(m chat.Message) iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		for _, b := range blocksOf(m.Content, m.Role != chat.Result) {
			for _, s := range b.sentences() {
				if !yield(s) {
					return
				}
			}
		}
	}
}

func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

// fenced returns the block of code that opens a text, if one does.
func fenced(text string) string {
	opening := strings.TrimLeft(firstLine(text), " \t")
	if !strings.HasPrefix(opening, "```") && !strings.HasPrefix(opening, "~~~") {
		return ""
	}
	fence := opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))]
	end := len(firstLine(text))
	for closed := strings.Contains(opening[len(fence):], fence); !closed && end < len(text); {
		line := firstLine(text[end:])
		end, closed = end+len(line), strings.HasPrefix(strings.TrimLeft(line, " \t"), fence)
	}
	return text[:end]
}

func sentencesIn(line string) (sentences []sentence) {
	indent := len(line) - len(strings.TrimLeft(line, jsonSpace))
	bullet := bulletWidth(line[indent:])
	body := strings.TrimLeft(line[indent+bullet:], jsonSpace)
	s := sentence{lead: line[:len(line)-len(body)], depth: 1 + 2*indent + min(bullet, 1)}
	if strings.HasPrefix(body, "#") {
		s.depth = 0
	}
	bare := strings.TrimRight(body, jsonSpace)
	if bare == "" {
		return []sentence{{text: line}}
	}
	if strings.HasPrefix(bare, "$ ") || holdsJSON(bare) {
		return []sentence{{text: line, values: []string{bare}, depth: s.depth}}
	}
	tokens := tokensIn(body)
	indented := indent > 0 && bullet == 0 && !strings.HasPrefix(body, "**")
	isCode := indented || strings.ContainsAny(body, "{}=|\t") || strings.HasSuffix(bare, ";")
	from, width := 0, len(s.lead)
	for i, t := range tokens {
		width += len(t.text) + len(t.space)
		if t.value != "" {
			s.values = append(s.values, t.value)
		}
		if i == len(tokens)-1 || !isCode && endsSentence(t.text, tokens[i+1].text) {
			s.text = line[:width]
			if !isCode {
				s.tokens = tokens[from : i+1]
			}
			sentences = append(sentences, s)
			s = sentence{depth: s.depth}
			line = line[width:]
			from, width = i+1, 0
		}
	}
	return sentences
}

// bulletWidth measures a list's mark, whose number is no value.
func bulletWidth(s string) int {
	if strings.HasPrefix(s, "- ") || strings.HasPrefix(s, "* ") {
		return 2
	}
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	if digits > 0 && digits <= 2 && strings.HasPrefix(s[digits:], ". ") {
		return digits + 2
	}
	return 0
}

// holdsJSON spots a line of JSON that is set among prose.
func holdsJSON(line string) bool {
	return strings.Contains(line, `":`) || strings.Contains(line, `["`) ||
		line[0] == '"' && strings.HasSuffix(strings.TrimSuffix(line, ","), `"`)
}

var abbreviations = setOf(`Dr. Mr. Mrs. Ms. No. St. e.g. i.e. vs.`)

func endsSentence(word, next string) bool {
	return strings.IndexByte(".!?", word[len(word)-1]) >= 0 && next[0] >= 'A' && next[0] <= 'Z' && !abbreviations[word]
}

// paragraphsOf parts a text at its blank lines, but keeps a heading with what it introduces.
func paragraphsOf(m chat.Message) (paragraphs [][]sentence) {
	var open []sentence
	size, parted, introduces := 0, false, true
	for s := range sentencesOf(m) {
		if s.blank() {
			open, parted = append(open, s), !introduces
			continue
		}
		most := passageBytes
		if s.depth > 2 { // indented, and better not parted from the line that it is under
			most *= 4
		}
		if size > 0 && (!s.verbatim || !open[len(open)-1].verbatim) && (parted || size+len(s.text) > most) {
			paragraphs, open, size = append(paragraphs, open), nil, 0
		}
		open, size, parted = append(open, s), size+len(s.text), s.verbatim
		introduces = s.depth == 0 || strings.HasSuffix(strings.TrimRight(s.text, "*"+jsonSpace), ":")
	}
	return append(paragraphs, open)
}
