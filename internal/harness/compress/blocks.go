package compress

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// wrapBytes is the least width at which a line is taken to have been wrapped.
const wrapBytes = 50

type kind int

const (
	prose   kind = iota
	wrapped      // prose whose sentences cross lines, so that no line can go alone
	fence
	verbatim // code, settings, a diff, a table, or anything else that is not plainly prose
)

// A block is fenced code, or a run of lines with the blank ones after it.
type block struct {
	text string
	kind kind
}

// blocksOf joins all from the first verbatim block to the last into one, since a
// docstring or a diff's context between them may well look like prose.
func blocksOf(text string, markdown bool) []block {
	var blocks []block
	first, last := -1, -1
	for text != "" {
		b := block{fenced(text), fence}
		if b.text == "" {
			b.text = unfenced(text)
			b.kind = kindOf(b.text, markdown)
		}
		if b.kind == verbatim {
			last = len(blocks)
			if first < 0 {
				first = last
			}
		}
		blocks = append(blocks, b)
		text = text[len(b.text):]
	}
	if first < 0 {
		return blocks
	}
	// Beside code, what looked like a heading may be a comment.
	for first > 0 && blocks[first-1].text[0] == '#' {
		first--
	}
	for last+1 < len(blocks) && blocks[last+1].text[0] == '#' {
		last++
	}
	var whole strings.Builder
	for _, b := range blocks[first : last+1] {
		whole.WriteString(b.text)
	}
	blocks[first] = block{whole.String(), verbatim}
	return append(blocks[:first+1], blocks[last+1:]...)
}

// unfenced returns the block that opens a text, when no fence does.
func unfenced(text string) string {
	end, parted := 0, false
	for line := range strings.Lines(text) {
		blank := strings.Trim(line, jsonSpace) == ""
		if !blank && (parted || fenced(line) != "") {
			break
		}
		end, parted = end+len(line), blank
	}
	return text[:end]
}

// kindOf asks for signs of prose, not of code, whose languages cannot all be listed.
// In Markdown a list's item need be no sentence. From a tool it may be YAML, and must.
func kindOf(text string, markdown bool) kind {
	found, open := prose, false // open: within a wrapped sentence
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, jsonSpace)
		body := strings.TrimLeft(line, " ")
		bullet := bulletWidth(body)
		marked := bullet > 0 || strings.HasPrefix(body, "**")
		switch {
		case body == "", !open && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") && line[0] == '#':
		case !marked && body != line, !open && !opensProse(body[bullet:]):
			return verbatim
		case closesProse(body), marked && markdown:
			open = false
		case len(line) >= wrapBytes && !strings.ContainsAny(line, "{}=|\t") && !strings.Contains(body, "  "):
			found, open = wrapped, true
		default:
			return verbatim
		}
	}
	if open {
		return verbatim
	}
	return found
}

func opensProse(line string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimPrefix(line, "**"))
	return unicode.IsLetter(r) && !unicode.IsLower(r) || unicode.IsDigit(r)
}

func closesProse(line string) bool {
	line = strings.TrimRight(line, `*"')”’`)
	r, width := utf8.DecodeLastRuneInString(line)
	return strings.ContainsRune(".!?:。！？：", r) && !strings.HasSuffix(line[:len(line)-width], " ") // not "COPY a ."
}

// sentences keeps a block that is not plain prose in one piece.
func (b block) sentences() (sentences []sentence) {
	if b.kind == fence {
		return []sentence{{text: b.text, values: []string{strings.Trim(b.text, jsonSpace)}, depth: 2}}
	}
	for line := range strings.Lines(b.text) {
		sentences = append(sentences, sentencesIn(line)...)
	}
	if b.kind == prose {
		return sentences
	}
	whole := sentence{text: b.text, depth: 2, verbatim: b.kind == verbatim}
	// A log's one line over and over is left in lines, to be counted.
	line := firstLine(b.text)
	lineIsSentence := len(sentences) > 1 && sentences[0].text == line && sentences[0].tokens != nil
	if lineIsSentence && strings.Repeat(line, len(sentences)) == b.text {
		for i := range sentences {
			sentences[i].tokens = nil
			sentences[i].verbatim = true
		}
		return sentences
	}
	for _, s := range sentences {
		whole.values = append(whole.values, s.values...)
	}
	if body := strings.TrimRight(b.text, jsonSpace); b.kind == wrapped && len(b.text) > len(body) {
		whole.text = body + firstLine(b.text[len(body):])
		if rest := b.text[len(whole.text):]; rest != "" {
			return []sentence{whole, {text: rest}}
		}
	}
	return []sentence{whole}
}
