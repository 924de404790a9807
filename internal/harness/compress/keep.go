package compress

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/rank"
)

var (
	negations = setOf(`no not never none nor neither cannot t without`) // "t" is the end of "don't"
	alarms    = setOf(`never avoid beware careful caution danger dangerous destructive forbidden irreversible
		irreversibly permanently prohibited undone unsafe warning mustn shouldn`)
	// forbidding are the words that make a prohibition of a "not" after them.
	forbidding = setOf(`do don must should shall may`)
)

// choose marks the sentences of a message that pruning leaves: what is verbatim, what warns, and what has a value
// that has not been said, or any value if it is a source; then the denials beside those, and the lines that head them.
func choose(paragraphs [][]sentence, said map[string]bool, source bool) {
	var all []*sentence
	var denials []bool
	for _, paragraph := range paragraphs {
		for i := range paragraph {
			s := &paragraph[i]
			if s.blank() {
				continue
			}
			var words []string
			if !s.verbatim {
				words = rank.Words(s.text)
			}
			// A warning always stays, as what it is about may be in a passage that is not pruned.
			s.keep = s.verbatim || warns(words)
			for _, value := range s.values {
				s.keep = s.keep || source || !said[value] || coincides(value)
				said[value] = true
			}
			all = append(all, s)
			denials = append(denials, slices.ContainsFunc(words, func(word string) bool { return negations[word] }))
		}
	}
	for i := 1; i < len(all); i++ {
		all[i].keep = all[i].keep || denials[i] && all[i-1].keep
	}
	for i := len(all) - 2; i >= 0; i-- {
		all[i].keep = all[i].keep || denials[i] && all[i+1].keep
	}
	for _, paragraph := range paragraphs {
		keepHeads(paragraph)
	}
}

func keepHeads(sentences []sentence) {
	var heads []int // the sentences that the present one is under
	for i, s := range sentences {
		if s.blank() {
			continue
		}
		for len(heads) > 0 && sentences[heads[len(heads)-1]].depth >= s.depth {
			heads = heads[:len(heads)-1]
		}
		for n := len(heads) - 1; s.keep && n >= 0; n-- {
			sentences[heads[n]].keep = true
		}
		heads = append(heads, i)
	}
}

func warns(words []string) bool {
	for i, word := range words {
		forbids := i > 0 && (word == "not" || word == "t") && forbidding[words[i-1]]
		if alarms[word] || forbids && (i+1 == len(words) || words[i+1] != "hesitate") {
			return true
		}
	}
	return false
}

// coincides reports whether a value is a number so small that its having been said shows nothing.
func coincides(value string) bool { return len(value) <= 2 && strings.Trim(value, "0123456789") == "" }
