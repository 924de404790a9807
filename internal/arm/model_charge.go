package arm

import (
	"cmp"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// charge adds to a play what one reply took.
func charge(play *cell.Play, reply chat.Reply) {
	play.Usage = play.Plus(reply.Usage)
	if reply.Usage.Tokens != nil {
		split := chat.SplitOf(reply, 0)
		play.InputTokens += split.Input
		play.CachedTokens += split.Cached
		play.CacheWriteTokens += split.Written
		play.HourWriteTokens += split.WrittenForHour
	}
	play.Seconds += reply.Seconds
	play.Adjusted = text.AppendNew(play.Adjusted, reply.Adjusted...)
	play.Leaked = play.Leaked || reply.Leaked
	play.Served = cmp.Or(reply.Served, play.Served)
}
