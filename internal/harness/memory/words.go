package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/rank"
)

// common words would make nearly every entry match a question.
var common = strings.Fields(`a about an and any are as at be by can did do does for from had has have how i in is it
	its me my of on or our s should that the their there this to was we were what when where which who why with
	you your`)

// terms are the words of a text, for ranking.
func terms(s string) []string { return singular(rank.Words(s)) }

// queryTerms leaves out the common words, unless there are no others.
func queryTerms(query string) []string {
	words := slices.DeleteFunc(rank.Words(query), func(word string) bool { return slices.Contains(common, word) })
	if len(words) == 0 {
		return terms(query)
	}
	return singular(words)
}

func singular(words []string) []string {
	for i, word := range words {
		if len(word) > 3 && !strings.HasSuffix(word, "ss") {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	return words
}

// filler words can be left out of a statement without changing it.
var filler = []string{"the", "is", "are", "please"}

var preambles = []string{"remember that ", "note that ", "remember: ", "note: "}

var contractions = strings.NewReplacer(
	"’", "'", "can't", "can not", "can’t", "can not", "cannot", "can not",
	"won't", "will not", "won’t", "will not", "n't", " not", "n’t", " not",
)

// gist is what is left of a text without the wording that carries nothing.
//
// A measure of likeness would not do: the texts most alike are those that differ
// in one number, name or "not". So every other word counts, with its order, its
// signs and its case, as in "-5", "C++" or a path.
func gist(s string) string {
	if strings.ContainsAny(s, "\"`“\n") {
		// In a quotation or in code, even a space may matter.
		return uncapitalized(s)
	}
	s = uncapitalized(strings.Join(strings.Fields(s), " "))
	for _, preamble := range preambles {
		s = strings.TrimPrefix(s, preamble)
	}
	words := strings.Fields(contractions.Replace(uncapitalized(s)))
	var kept []string
	for i, word := range words {
		// Elsewhere "a" may be a name, as in "plan a".
		article := (word == "a" || word == "an") && i > 0 && words[i-1] == "is"
		if i < len(words)-1 && (article || slices.Contains(filler, word)) {
			continue
		}
		kept = append(kept, unpunctuated(word, i == len(words)-1))
	}
	return strings.Join(kept, " ")
}

// uncapitalized lowers the capital that only starts a sentence.
func uncapitalized(s string) string {
	first, _, _ := strings.Cut(s, " ")
	initial, size := utf8.DecodeRuneInString(first)
	rest := strings.TrimRight(first[size:], ",:")
	notLowerCase := func(r rune) bool { return !unicode.IsLower(r) && r != '\'' && r != '’' }
	if rest == "" || strings.ContainsFunc(rest, notLowerCase) {
		return s
	}
	return string(unicode.ToLower(initial)) + s[size:]
}

// unpunctuated drops a colon after a word, or the stop after the last. A comma
// stays, since "no, restart" is not "no restart".
func unpunctuated(word string, last bool) string {
	marks := ":"
	if last {
		marks = ".。"
	}
	mark, size := utf8.DecodeLastRuneInString(word)
	bare := word[:len(word)-size]
	end, _ := utf8.DecodeLastRuneInString(bare)
	if strings.ContainsRune(marks, mark) && (unicode.IsLetter(end) || unicode.IsDigit(end)) {
		return bare
	}
	return word
}
