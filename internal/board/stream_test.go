package board

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/masterwork/masterwork/verdict"
)

func streamed(b *Board) (spans []verdict.Span) {
	compare(b, "x", verdict.Beats).Stream(true).Until(b.Reach(1), func(u verdict.Unit) { spans = append(spans, u.Candidate) })
	return spans
}

func TestAStreamChargesARedrawByTheExcessSoFar(t *testing.T) {
	b := boardOf(t,
		[2]made{{}, {score: 1, redraws: 1}}, // nothing has offset it yet
		[2]made{{redraws: 3}, {score: 1}},
		[2]made{{}, {score: 1, redraws: 1}}, // the incumbent's do now
		[2]made{{}, {score: 0, redraws: 3}}, // it favours only a rejection
		[2]made{{}, {score: 1, redraws: 1}},
	)
	absent, one := verdict.Span{Low: 0, High: 1}, verdict.Span{Low: 1, High: 1}
	assert.Equal(t, []verdict.Span{absent, one, one, absent, absent}, streamed(b))
}

func TestAStoredPlayOffsetsNothingAndIsOffsetByNothing(t *testing.T) {
	b := boardOf(t, [2]made{{redraws: 1}, {score: 1, redraws: 1}})
	assert.Equal(t, 0, compare(b, "x", verdict.Beats).Charge())
	assert.Equal(t, []verdict.Span{{Low: 1, High: 1}}, streamed(b))

	b.Cells[0].Reused = true
	assert.Equal(t, 2, compare(b, "x", verdict.Beats).Charge())
	assert.Equal(t, []verdict.Span{{Low: 0, High: 1}}, streamed(b))
}
