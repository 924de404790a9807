package chat

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWritesToTheCacheHaveTheirOwnPrice(t *testing.T) {
	plain := Price{Input: 4, Output: 20, Cached: 1}
	stated, free := plain, plain
	stated.CacheWrite = 10
	free.FreeCacheWrite = true
	for name, c := range map[string]struct {
		price Price
		reply Reply
		want  float64 // in millionths of a dollar, with one token of output
	}{
		"none":                 {stated, Reply{Input: 100, Cached: 40}, 60*4 + 40 + 20},
		"by default":           {plain, Reply{Input: 100, Cached: 40, Written: 50}, 10*4 + 40 + 50*5 + 20},
		"an hour, by default":  {plain, Reply{Input: 100, Written: 100, WrittenForHour: 30}, 70*5 + 30*8 + 20},
		"stated":               {stated, Reply{Input: 100, Written: 100, WrittenForHour: 30}, 70*10 + 30*16 + 20},
		"free":                 {free, Reply{Input: 100, Written: 90, WrittenForHour: 30}, 10*4 + 20},
		"more than the input":  {plain, Reply{Input: 100, Cached: 40, Written: 500}, 40 + 60*5 + 20},
		"more than the writes": {plain, Reply{Input: 100, Written: 10, WrittenForHour: 99}, 90*4 + 10*8 + 20},
		"below zero":           {plain, Reply{Input: 100, Cached: -1, Written: -2, WrittenForHour: -3}, 100*4 + 20},
	} {
		assert.InDelta(t, c.want, SplitOf(c.reply, 1).Cost(c.price)*1e6, 1e-6, name)
	}
}

func TestSpellingOutTheDefaultChangesNoPrice(t *testing.T) {
	plain := Price{Input: 0.7, Output: 2}
	assert.True(t, SamePrice(plain, Price{Input: 0.7, Output: 2, CacheWrite: 0.875}))
	assert.False(t, SamePrice(plain, Price{Input: 0.7, Output: 2, CacheWrite: 0.7}))
	assert.False(t, SamePrice(plain, Price{Input: 0.7, Output: 2, FreeCacheWrite: true}))
	assert.False(t, SamePrice(plain, Price{Input: 0.7, Output: 2, Cached: 0.1}))
}
