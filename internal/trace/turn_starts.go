package trace

import "github.com/masterwork/masterwork/internal/cell"

// TurnStarts marks the steps of a play's transcript that begin the turns which [CountPlay] counts.
func TurnStarts(play *cell.Play) []bool {
	var starts []bool
	var before cell.Event
	taken := 0
	takeEvents := func(upTo int) {
		for ; taken < min(upTo, len(play.Events)); taken++ {
			e := play.Events[taken]
			isEarlier := taken < play.History
			starts = append(starts, !isEarlier && beginsTurn(before, e))
			if !isEarlier {
				before = e
			}
		}
	}
	// A turn that a harness kept to itself is counted by its last event, which is the one that is timed.
	length := 0 // of the arm's events that have come since the last such turn, with nothing between them
	for _, a := range play.Asides {
		if taken < min(a.Before, len(play.Events)) {
			length = 0
		}
		takeEvents(a.Before)
		starts = append(starts, false)
		switch {
		case a.Seconds != nil:
			starts[len(starts)-1-length] = true
			length = 0
		case own(a.Event):
			length++
		default:
			length = 0
		}
	}
	takeEvents(len(play.Events))
	return starts
}
