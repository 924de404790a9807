package arm

import (
	"cmp"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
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
	play.Adjusted = withNew(play.Adjusted, reply.Adjusted)
	play.Leaked = play.Leaked || reply.Leaked
	play.Served = cmp.Or(reply.Served, play.Served)
}

// withNew appends the notes that a list lacks.
func withNew(notes, more []string) []string {
	for _, note := range more {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}
