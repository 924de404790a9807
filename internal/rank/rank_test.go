package rank

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWords(t *testing.T) {
	assert.Equal(t, []string{"größe", "ab", "12", "東", "京", "x"}, Words("Größe: AB_12, 東京x"))
}

func TestRareWordsAndShortTextsRankHigher(t *testing.T) {
	scores := BM25(Words("the port"), [][]string{Words("the cat"), Words("the port"), Words("the port is far from here"), Words("dog"), nil})
	assert.Equal(t, 1.0, scores[1])
	assert.Greater(t, scores[1], scores[2])
	assert.Greater(t, scores[2], scores[0])
	assert.Equal(t, []float64{0, 0}, scores[3:])
}
