package cell

import "github.com/masterwork/masterwork/internal/chat"

// CostAt is what a play's tokens cost at some rates, or nil if that cannot be known.
func CostAt(play *Play, rates chat.Rates) *float64 {
	switch {
	case play.Through != nil:
		return play.Through.PlayCost(play.Status, rates.Flat, rates.ByName)
	case play.Tokens == nil || rates.Flat == nil:
		return nil
	case play.InputTokens > 0:
		return new(SplitOf(play).Cost(*rates.Flat))
	}
	return CostOfTotal(*play.Tokens, *rates.Flat)
}

// CostOfTotal prices tokens that are not told apart. It is nil unless input and output cost the same.
func CostOfTotal(tokens float64, price chat.Price) *float64 {
	if price.Input != price.Output {
		return nil
	}
	return new(price.Cost(tokens, 0, 0))
}

// SetInput records how many of a play's tokens were input, and how many of those were cached.
func SetInput(play *Play, split chat.Split) {
	play.InputTokens = split.Input
	play.CachedTokens = split.Cached
	play.CacheWriteTokens = split.Written
	play.HourWriteTokens = split.WrittenForHour
}

// SplitOf is for a play whose tokens are known.
func SplitOf(play *Play) chat.Split {
	return chat.Split{
		Input:          play.InputTokens,
		Cached:         play.CachedTokens,
		Written:        play.CacheWriteTokens,
		WrittenForHour: play.HourWriteTokens,
		Output:         *play.Tokens - play.InputTokens,
	}
}
