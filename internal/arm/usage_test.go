package arm

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// reportedAlike all say 1,000 tokens in, of which 600 were read from a cache and 300 written to it, and 50 out.
var reportedAlike = map[string]string{
	"ours": `{"input_tokens": 1000, "cached_tokens": 600, "cache_write_tokens": 300, "output_tokens": 50}`,
	"chat completions": `{"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050,
		"prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300}}`,
	"Responses": `{"input_tokens": 1000, "output_tokens": 50,
		"input_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300}}`,
	"Anthropic": `{"input_tokens": 100, "output_tokens": 50, "cache_read_input_tokens": 600,
		"cache_creation_input_tokens": 300, "cache_creation": {"ephemeral_5m_input_tokens": 300}}`,
	"a gateway": `{"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": null,
		"cache_read_input_tokens": 600, "cache_creation_input_tokens": 300}`,
	"LangChain": `{"input_tokens": 1000, "output_tokens": 50,
		"input_token_details": {"cache_read": 600, "cache_creation": 300}}`,
	"reasoning in the total": `{"input_tokens": 1000, "cache_read_tokens": 600, "cache_write_tokens": 300,
		"output_tokens": 10, "total_tokens": 1050}`,
}

func entered(usage string) (play cell.Play, err error) {
	var r reportedUsage
	if err := json.Unmarshal([]byte(usage), &r); err != nil {
		return play, err
	}
	err = r.enter(&play)
	return play, err
}

func TestEachSpellingOfUsageGivesTheSameTokens(t *testing.T) {
	for name, usage := range reportedAlike {
		play, err := entered(usage)
		require.NoError(t, err, name)
		require.Equal(t, chat.Split{Input: 1000, Cached: 600, Written: 300, Output: 50}, cell.SplitOf(&play), name)
	}
}

func TestHalfOfAUsageHasNoCostAtTwoPrices(t *testing.T) {
	rates := chat.Rates{Flat: &chat.Price{Input: 1, Output: 4}}
	for _, usage := range []string{`{"input_tokens": 9}`, `{"completion_tokens": 9}`, `{"tokens": 9}`, `{"cost": 1}`} {
		play, err := entered(usage)
		require.NoError(t, err)
		require.Nil(t, cell.CostAt(&play, rates), usage)
	}
}

func FuzzUsage(f *testing.F) {
	for _, usage := range reportedAlike {
		f.Add(usage)
	}
	rates := chat.Rates{Flat: &chat.Price{Input: 1, Output: 4, Cached: 0.1}}
	f.Fuzz(func(t *testing.T, usage string) {
		play, err := entered(usage)
		if cost := cell.CostAt(&play, rates); err == nil && cost != nil {
			require.GreaterOrEqual(t, *cost, 0.0)
			require.LessOrEqual(t, *cost, *play.Tokens*4.001/1e6)
		}
	})
}

func TestNoTokensAreAnUnknownNumber(t *testing.T) {
	play := cell.Play{Usage: chat.Usage{Tokens: new(0.0), Cost: new(0.0)}}
	doubtZero(&play)
	require.Equal(t, chat.Usage{}, play.Usage)
}
