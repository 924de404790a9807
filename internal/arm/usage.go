package arm

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// mostUsed is more tokens or dollars than any cell could have used.
const mostUsed = 1e15

// reportedUsage is what an arm says that it took. It takes our names, and those of the model APIs and their SDKs.
type reportedUsage struct {
	chat.Usage
	Total      *float64 `json:"total_tokens"`
	Prompt     *float64 `json:"prompt_tokens"`
	Completion *float64 `json:"completion_tokens"`
	Input      *float64 `json:"input_tokens"`
	Output     *float64 `json:"output_tokens"`

	// These are part of the input.
	reportedCache
	PromptDetails    reportedCache `json:"prompt_tokens_details"`
	InputDetails     reportedCache `json:"input_tokens_details"`
	LangChainDetails reportedCache `json:"input_token_details"`

	// These are Anthropic's, whose input_tokens leaves them out.
	ReadApart    float64 `json:"cache_read_input_tokens"`
	WrittenApart float64 `json:"cache_creation_input_tokens"`
}

// reportedCache counts the input that was read from a cache, or written to one.
type reportedCache struct {
	Cached      float64 `json:"cached_tokens"`
	CachedInput float64 `json:"cached_input_tokens"`
	Hits        float64 `json:"prompt_cache_hit_tokens"`
	ReadTokens  float64 `json:"cache_read_tokens"`
	Read        float64 `json:"cache_read"`
	Written     float64 `json:"cache_write_tokens"`
	// Creation is a count for LangChain, and for Anthropic an object that tells the writes apart.
	Creation cacheCreation `json:"cache_creation"`
}

type cacheCreation struct{ all, forHour float64 }

func (c *cacheCreation) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.all) == nil {
		return nil
	}
	var apart struct {
		ForHour float64 `json:"ephemeral_1h_input_tokens"`
	}
	err := json.Unmarshal(data, &apart)
	c.forHour = apart.ForHour
	return err
}

// enter puts the usage on a play. It tells the input apart only if both input and output were given.
// After an error the play is as it was.
func (r reportedUsage) enter(play *cell.Play) error {
	for _, amount := range []*float64{
		r.Tokens, r.Total, r.Cost, r.Prompt, r.Completion, r.Input, r.Output, &r.ReadApart, &r.WrittenApart,
	} {
		if amount != nil && (*amount < 0 || *amount > mostUsed) {
			return fmt.Errorf("usage holds %v, which no cell could have used", *amount)
		}
	}
	input, output := r.inputAndOutput()
	sum := orZero(input) + orZero(output)
	play.Usage = chat.Usage{Tokens: cmp.Or(r.Tokens, r.Total), Cost: r.Cost}
	// A total may be more than its parts, as some servers count reasoning only there. That is paid as output.
	if sum > orZero(play.Tokens) {
		play.Tokens = &sum
	}
	if orZero(input) == 0 || output == nil {
		return nil
	}
	cell.SetInput(play, chat.SplitOf(r.counts(*input), 0))
	return nil
}

// inputAndOutput gives nil for one that was not reported. The input includes what was cached.
func (r reportedUsage) inputAndOutput() (input, output *float64) {
	if orZero(r.Prompt)+orZero(r.Completion) > orZero(r.Input)+orZero(r.Output) || r.Input == nil {
		return r.Prompt, cmp.Or(r.Completion, r.Output)
	}
	output = cmp.Or(r.Output, r.Completion)
	if orZero(r.Prompt) > 0 {
		return r.Prompt, output // a gateway that gives both names has counted the cache in this one
	}
	return new(*r.Input + r.ReadApart + r.WrittenApart), output
}

// counts takes the largest figure for each part of the input, since a report may give one under several names.
func (r reportedUsage) counts(input float64) chat.Reply {
	counts := chat.Reply{Input: input, Cached: r.ReadApart, Written: r.WrittenApart}
	for _, c := range []reportedCache{r.reportedCache, r.PromptDetails, r.InputDetails, r.LangChainDetails} {
		counts.Cached = max(counts.Cached, c.Cached, c.CachedInput, c.Hits, c.ReadTokens, c.Read)
		counts.Written = max(counts.Written, c.Written, c.Creation.all)
		counts.WrittenForHour = max(counts.WrittenForHour, c.Creation.forHour)
	}
	return counts
}

func orZero(x *float64) float64 {
	if x == nil {
		return 0
	}
	return *x
}

// doubtZero takes no tokens for an unknown number, as for a model. It is what a counter that failed reports.
func doubtZero(play *cell.Play) {
	if play.Tokens == nil || *play.Tokens > 0 {
		return
	}
	play.Tokens = nil
	if orZero(play.Cost) == 0 {
		play.Cost = nil
	}
}
