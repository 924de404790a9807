package results

import (
	"slices"

	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/specs"
)

// stampsByArm gives the stamps of each arm's cells: the run's, without those that are only
// another candidate's. An arm that it leaves out has no rows, and keeps all of the run's.
func stampsByArm(record *Record, incumbent string) map[string][]string {
	onRows := map[string][]string{}
	for _, row := range slices.Concat(record.Rules, record.Ungated) {
		if row.Arm != "" {
			onRows[row.Arm] = stamp.Add(onRows[row.Arm], row.Stamps...)
		}
	}
	holders := map[string]int{}
	for _, stamps := range onRows {
		for _, s := range stamps {
			holders[s]++
		}
	}
	// A stamp that is on no arm's rows stays on every cell, so that it is never dropped.
	ofSomeArms := func(s string) bool {
		return stamp.Define(s).Owner == stamp.OfArm && holders[s] > 0 && holders[s] < len(onRows)
	}

	byArm := map[string][]string{incumbent: slices.DeleteFunc(slices.Clone(record.Stamps), ofSomeArms)}
	if last := lastStop(record); last != "" {
		byArm[incumbent] = stamp.Add(byArm[incumbent], last)
	}
	for arm, own := range onRows {
		byArm[arm] = slices.DeleteFunc(slices.Clone(record.Stamps), func(s string) bool {
			return ofSomeArms(s) && !slices.Contains(own, s)
		})
	}
	return byArm
}

// lastStop is the stamp of where the incumbent stopped, along with its last candidate.
// It is "" if any candidate played to the end.
func lastStop(record *Record) string {
	if len(record.Stops) > 0 {
		last := slices.MaxFunc(record.Stops, func(a, b Stop) int { return a.Units - b.Units })
		if last.Look == 0 {
			return earlyStamp(last.Units, last.Planned)
		}
	}
	var last Row
	for _, row := range record.Rules {
		if row.Look > last.Look {
			last = row
		}
	}
	return earlyStamp(last.Look, last.Looks)
}

func earlyStamp(at, of int) string {
	if at >= of {
		return ""
	}
	return stamp.OutOf(stamp.StoppedEarly, at, of)
}

// incumbentOf names a journal's first arm. A comparison calls it by the name of its source.
func incumbentOf(j *Journal) string {
	if j.begun == nil || len(j.begun.Arms) == 0 {
		return specs.Incumbent
	}
	return j.begun.Arms[0].Name
}

// cellStamps gives each row its stamps. It works them out once for each arm and kind of axis.
type cellStamps struct {
	ofRun []string
	byArm map[string][]string
	known map[[2]string][]string
}

// ownStamps gives a cell the stamps of its own arm.
func ownStamps(j *Journal, record *Record) *cellStamps {
	stamps := everyStamp(record)
	stamps.byArm = stampsByArm(record, incumbentOf(j))
	return stamps
}

// everyStamp gives a cell the stamps of every arm, as the first release wrote them.
func everyStamp(record *Record) *cellStamps {
	return &cellStamps{ofRun: record.Stamps, known: map[[2]string][]string{}}
}

// on returns the stamps of an arm's row. The kind is empty unless the row is a score.
func (c *cellStamps) on(arm, kind string) []string {
	key := [2]string{arm, kind}
	if stamps, ok := c.known[key]; ok {
		return stamps
	}
	stamps, ok := c.byArm[arm]
	if !ok {
		stamps = c.ofRun
	}
	if kind != "" {
		stamps = stamp.OnAxis(kind, stamps)
	}
	c.known[key] = stamps
	return stamps
}
