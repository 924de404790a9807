package proposer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/specs"
)

func TestAdviceIsNoCopy(t *testing.T) {
	cases := `[{"q": "Who wrote the first report?", "a": "the night shift"}, {"q": "Is it so?", "a": "yes"}, {"q": "Was it?", "a": "no"}, {"q": "How many?", "a": "3"}]`
	s, err := scene.Load(specs.Scene{Ask: "Answer in brief, and with care: {{q}}", Cases: &specs.Cases{Inline: cases}}, "")
	require.NoError(t, err)
	for written, copied := range map[string]bool{
		"Answer yes or no.\n1. Read.\n2. Think.\n3. Answer in brief, and with care.": false,
		"If asked WHO wrote the first report:\n\nThe night shift.":                   true,
		"For example: is it so? Yes.":                                                true,
		"Kept: was it? No.\nBe brief.":                                               false,
	} {
		assert.Equal(t, copied, Copies(written, "Kept: was it? No.", []*scene.Scene{s}) != "", written)
	}
}

func TestLabelsAndListNumbersAreNoCopy(t *testing.T) {
	for written, cases := range map[string]string{
		"Say card_lost, refund_request, change_address or close_account.": `[{"q": "a", "b": "x", "a": "card_lost"}, {"q": "b", "b": "x", "a": "refund_request"}, {"q": "c", "b": "x", "a": "change_address"},
			{"q": "d", "b": "x", "a": "close_account"}, {"q": "e", "b": "x", "a": "other"}, {"q": "f", "b": "x", "a": "other"}, {"q": "g", "b": "x", "a": "other"}]`,
		"1. Read.\n2. Add in 3 steps.": `[{"q": 1, "b": 2, "a": 3}]`,
	} {
		s, err := scene.Load(specs.Scene{Ask: "{{q}} + {{b}}", Cases: &specs.Cases{Inline: cases}}, "")
		require.NoError(t, err)
		assert.Empty(t, Copies(written, "", []*scene.Scene{s}), written)
	}
}

func TestACopyIsFoundUnderDottedNames(t *testing.T) {
	s, err := scene.Load(specs.Scene{
		Ask:   "{{item.q}}",
		Cases: &specs.Cases{Inline: `[{"item": {"q": "Who wrote the first report?", "a": "the night shift"}}]`},
		Axes:  []specs.Axis{{Name: "right", Max: 1, Check: "equals", Value: "{{item.a}}"}},
	}, "")
	require.NoError(t, err)
	assert.NotEmpty(t, Copies("If asked who wrote the first report: the night shift.", "", []*scene.Scene{s}))
}
