// Package worddiff marks the words in which two texts differ.
package worddiff

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Longest is the size in bytes of the longest text that is marked.
const Longest = 60_000

const (
	// diffTime bounds the search for the fewest marks. After it, the marks are still true, but more than are needed.
	diffTime = 100 * time.Millisecond
	// Texts of more than fewWords are left unmarked if they share less than leastShared of their words.
	fewWords    = 40
	leastShared = 0.25
)

// wordPattern takes a word or a sign, with the space around it. Scripts that have no spaces go by character.
var wordPattern = regexp.MustCompile(`\s*(?:` + wordCharacter + `+|\S)\s*|\s+`)

const wordCharacter = `(?:[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{N}\p{M}_])`

// A Span is a stretch of a text. It is marked if the other text lacks it.
type Span struct {
	Text   string
	Marked bool
}

// A Diff is two texts, with the words marked that only one of them has.
type Diff struct {
	Before, After []Span
	// Remark says why nothing is marked, if nothing is.
	Remark string
}

// Compare gives both texts whole, whether or not it marks anything.
func Compare(before, after string) Diff {
	unmarked := func(why string) Diff { return Diff{[]Span{{Text: before}}, []Span{{Text: after}}, why} }
	if before == after {
		return unmarked("the same in both arms")
	}
	if max(len(before), len(after)) > Longest {
		return unmarked("they differ, and are too long to mark")
	}

	codes := map[string]rune{}
	left, right := splitWords(before, codes), splitWords(after, codes)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = diffTime
	shared := 0
	for _, edit := range differ.DiffMainRunes(left.codes, right.codes, false) {
		count := utf8.RuneCountInString(edit.Text)
		switch edit.Type {
		case diffmatchpatch.DiffDelete:
			left.take(count, true)
		case diffmatchpatch.DiffInsert:
			right.take(count, true)
		case diffmatchpatch.DiffEqual:
			left.take(count, false)
			right.take(count, false)
			shared += count
		}
	}

	fewest, most := min(len(left.codes), len(right.codes)), max(len(left.codes), len(right.codes))
	switch {
	case shared == most:
		return unmarked("they differ only in spacing")
	case fewest > fewWords && float64(shared) < leastShared*float64(fewest):
		return unmarked("they have too little in common to mark")
	}
	return Diff{Before: left.spans, After: right.spans}
}

// A wordList is a text on its way to being spans.
type wordList struct {
	// codes has a character for each word, since the library compares characters.
	codes []rune
	left  []string // the words that are in no span yet
	spans []Span
}

// splitWords adds each new word to codes.
func splitWords(text string, codes map[string]rune) *wordList {
	const firstCode = 0xE000 // past the surrogates, which no string can hold
	list := &wordList{left: wordPattern.FindAllString(text, -1)}
	for _, word := range list.left {
		word = strings.TrimSpace(word)
		if codes[word] == 0 {
			codes[word] = firstCode + rune(len(codes))
		}
		list.codes = append(list.codes, codes[word])
	}
	return list
}

// take makes spans of the next words. The space after the last of them is never marked.
func (w *wordList) take(count int, marked bool) {
	text := strings.Join(w.left[:count], "")
	w.left = w.left[count:]
	if words := strings.TrimRight(text, " \t\r\n"); marked && words != "" {
		w.spans = append(w.spans, Span{Text: words, Marked: true})
		text = text[len(words):]
	}
	w.spans = append(w.spans, Span{Text: text})
}
