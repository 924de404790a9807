package caselist

import (
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
)

// A source is where a run's cells are stored.
type source interface {
	// each visits the cells of some cases, or of all if only is nil. Both are in the order of [compareStored].
	// A cell is visited before its scores and its events.
	each(only []Case, v visitor) error
}

// A visitor leaves nil what it does not need. It must clone any string that it keeps.
type visitor struct {
	cell  func(results.Key, *storedCell)
	score func(results.Key, *storedScore)
	event func(results.Key, *storedEvent)
}

type storedCell struct {
	status       results.Status
	text, reason string
	images       func() []string
}

type storedScore struct {
	axis, label, reason string
	value               float64
	known               bool
	stamps              func() []string
}

type storedEvent struct {
	role, tool, content string
	timed               bool // as the last event of each of the arm's replies is
}

// A journal is the source of a run that has no Arrow files yet.
type journal struct {
	*results.Journal
	seeds map[int]bool // filled in by the first visit of all the cells
}

func (j journal) each(only []Case, v visitor) error {
	pastStop := results.PastStop(j.Journal)
	visit := func(play results.Play, scores []results.Score) error {
		j.seeds[play.Seed] = true
		if !pastStop[play.Key] {
			j.visitPlay(&play, scores, v)
		}
		return nil
	}
	if only == nil {
		return j.Each(visit)
	}
	for _, key := range j.keysOf(only) {
		play, scores, err := j.Cell(key)
		if err != nil {
			return err
		}
		_ = visit(play, scores)
	}
	return nil
}

func (j journal) keysOf(cases []Case) (keys []results.Key) {
	seeds := slices.Sorted(maps.Keys(j.seeds))
	for _, c := range cases {
		for _, seed := range seeds {
			for _, arm := range j.Header.Arms {
				key := results.Key{Arm: arm.Name, Scene: c.Scene, CaseID: c.ID, Seed: seed}
				if CaseOf(key) == c && j.Has(key) {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}

func (j journal) visitPlay(play *results.Play, scores []results.Score, v visitor) {
	if v.cell != nil {
		v.cell(play.Key, &storedCell{play.Status, play.Text, play.Reason, func() []string { return play.Images }})
	}
	if v.score != nil {
		var stored storedScore
		stored.stamps = func() []string { return j.stampsOn(stored.axis) }
		for _, s := range scores {
			stored.axis, stored.label, stored.reason = s.Axis, s.Label, s.Why
			stored.value, stored.known = 0, s.Value != nil
			if stored.known {
				stored.value = *s.Value
			}
			v.score(play.Key, &stored)
		}
	}
	if v.event != nil {
		for _, e := range play.Transcript() {
			v.event(play.Key, &storedEvent{e.Role, e.Tool, e.Content, e.Seconds != nil})
		}
	}
}

func (j journal) stampsOn(axis string) []string {
	outline := j.Header.Outline
	for _, a := range outline.Axes {
		if a.Name == axis {
			return stamp.OnAxis(a.Kind, outline.Stamps)
		}
	}
	return outline.Stamps
}
