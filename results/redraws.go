package results

import (
	"maps"
	"slices"
	"strings"
	"unique"
)

// RedrawEntry holds the redraws of a cell that no stored play shows, such as one that is still being played.
// If one of them is of a failed cell, that cell is lost from then on, so that it can be played again.
func RedrawEntry(key Key, redraws ...Redraw) Entry {
	return entryOf(line{Redraw: &redrawn{key, redraws}})
}

// PolicyEntry holds the on_failure under which a run goes on.
func PolicyEntry(p Policy) Entry { return entryOf(line{Policy: &p}) }

// Redraws counts those of one arm.
type Redraws struct {
	Free     int `json:"free"`
	Doubtful int `json:"doubtful"`
	// Cause is the commonest among the doubtful ones.
	Cause string `json:"cause,omitempty"`
}

// A RedrawIndex has the redraws of a journal's cells.
type RedrawIndex struct {
	byCell map[Key][]placedRedraw
	// doubts counts the times that a setpoint failed after cells were played.
	doubts int
}

// A placedRedraw knows where its line lies in the file.
type placedRedraw struct {
	Redraw
	at int64
	// ahead is set when it has a line of its own, and no play of its cell has come since.
	ahead bool
}

// Of lists all of a cell's redraws, in order. The last of a lost cell is the one still to come.
func (x *RedrawIndex) Of(key Key) (redraws []Redraw) {
	for _, r := range x.byCell[key] {
		redraws = append(redraws, r.Redraw)
	}
	return redraws
}

// ByArm counts the redraws of each arm that had any.
func (x *RedrawIndex) ByArm() map[string]Redraws {
	byArm := map[string]Redraws{}
	causes := map[string]map[string]int{}
	for key, redraws := range x.byCell {
		count := byArm[key.Arm]
		if causes[key.Arm] == nil {
			causes[key.Arm] = map[string]int{}
		}
		for _, r := range redraws {
			if r.Doubtful {
				count.Doubtful++
				causes[key.Arm][r.Cause]++
			} else {
				count.Free++
			}
		}
		byArm[key.Arm] = count
	}
	for arm, count := range byArm {
		count.Cause = commonest(causes[arm])
		byArm[arm] = count
	}
	return byArm
}

func commonest(counts map[string]int) (found string) {
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		if counts[cause] > counts[found] {
			found = cause
		}
	}
	return found
}

// add copies each string, since it may lie in a buffer that is reused.
func (x *RedrawIndex) add(key Key, redraws []Redraw, at int64, ahead bool) {
	if x.byCell == nil {
		x.byCell = map[Key][]placedRedraw{}
	}
	key = Key{Arm: shared(key.Arm), Scene: shared(key.Scene), CaseID: strings.Clone(key.CaseID), Seed: key.Seed}
	for _, r := range redraws {
		r.Cause = shared(r.Cause)
		x.byCell[key] = append(x.byCell[key], placedRedraw{r, at, ahead})
	}
}

func shared(s string) string { return unique.Make(s).Value() }

// unexplained stands for a redraw in a journal of the first release, which kept no cause.
var unexplained = Redraw{Cause: "an earlier masterwork tried again, and did not keep why", Doubtful: true}

// addPlay takes in a play's own redraws, and those that only its count of retries or its loss shows.
func (x *RedrawIndex) addPlay(play *Play, at int64) {
	// The bound keeps a damaged count from filling the memory.
	const mostUnexplained = 1000
	shown := min(play.Retries, mostUnexplained)
	if play.Status == Lost && !play.Recorded {
		shown = max(shown, 1)
	}
	explained := len(play.Redraws)
	earlier := x.byCell[play.Key]
	for n := range earlier {
		if earlier[n].ahead {
			earlier[n].ahead = false
			explained++
		}
	}
	lacking := max(0, shown-explained)
	if lacking+len(play.Redraws) > 0 {
		x.add(play.Key, slices.Concat(play.Redraws, slices.Repeat([]Redraw{unexplained}, lacking)), at, false)
	}
}

// addDoubt takes in the cells that a failed setpoint has made lost. passedAt is where the setpoints last passed.
//
// A task that is played again for all arms favours none of them, so what happened in it since then is
// not held against any. That holds only once: a second time would be a choice among draws.
func (x *RedrawIndex) addDoubt(cells []Key, passedAt, at int64, allPlayAgain func(Key) bool) {
	for _, key := range cells {
		x.add(key, []Redraw{{Cause: "a setpoint failed", Doubtful: true}}, at, false)
	}
	x.doubts++
	if x.doubts > 1 {
		return
	}
	for key, redraws := range x.byCell {
		if !allPlayAgain(key) {
			continue
		}
		for n, r := range redraws {
			if r.at >= passedAt {
				redraws[n].Redraw = Redraw{Cause: r.Cause}
			}
		}
	}
}
