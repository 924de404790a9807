// Package rank scores texts by how well they answer a query.
package rank

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// A Similarity gives the cosine of each text's embedding with the query's, or
// nil when there are no embeddings to be had.
type Similarity func(query string, texts []string) []float64

// Words are a text's runs of letters and digits, in lower case. In scripts that
// put no space between words, each letter is one.
func Words(text string) (words []string) {
	text = strings.ToLower(text)
	start := -1
	for i, r := range text + " " {
		alone := r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		inWord := !alone && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
		switch {
		case inWord && start < 0:
			start = i
		case !inWord && start >= 0:
			words, start = append(words, text[start:i]), -1
		}
		if alone {
			words = append(words, string(r))
		}
	}
	return words
}

// BM25 scores each document, scaled so that the best has 1. One that shares no
// word with the query has 0.
func BM25(query []string, documents [][]string) []float64 {
	const saturation, lengthWeight = 1.2, 0.75
	terms := map[string]int{}
	for _, word := range query {
		if _, known := terms[word]; !known {
			terms[word] = len(terms)
		}
	}
	found := make([][]int, len(documents)) // the terms in each, sorted, so that sums have one order
	holders, words := make([]float64, len(terms)), 0
	for i, document := range documents {
		for _, word := range document {
			if term, asked := terms[word]; asked {
				found[i] = append(found[i], term)
			}
		}
		slices.Sort(found[i])
		for n, term := range found[i] {
			if n == 0 || found[i][n-1] != term {
				holders[term]++
			}
		}
		words += len(document)
	}
	scores, all, best := make([]float64, len(documents)), float64(len(documents)), 0.0
	for i, rest := range found {
		for len(rest) > 0 {
			term := rest[0]
			n, _ := slices.BinarySearch(rest, term+1)
			length := float64(len(documents[i])) * all / float64(words)
			rarity := math.Log(1 + (all-holders[term]+0.5)/(holders[term]+0.5))
			scores[i] += rarity * float64(n) / (float64(n) + saturation*(1-lengthWeight+lengthWeight*length))
			rest = rest[n:]
		}
		best = max(best, scores[i])
	}
	for i := 0; best > 0 && i < len(scores); i++ {
		scores[i] /= best
	}
	return scores
}
