package results

import "slices"

// A Look is a decision that was taken on a part of the grid. It is never taken again.
// Under a gate that has only looks, the last is not stored, and Number and Stopped are all that is set.
type Look struct {
	Number  int      `json:"number"`
	Stopped []string `json:"stopped"` // the candidates that play no further

	// Tasks is how many of the grid's tasks it took in. Their scores are settled, and no lost cell of theirs is played.
	Tasks int    `json:"tasks,omitempty"`
	Stops []Stop `json:"stops,omitempty"`
	// PastStop are all the cells that were played beyond their arm's stop, since they were in flight.
	PastStop []Key `json:"past_stop,omitempty"`
	// Turn names the candidate that plays next, under first_of, if this look stopped one that did not pass.
	Turn string `json:"turn,omitempty"`
	// Extension is set on a look that only lets stopped candidates play on.
	Extension *Extension `json:"extension,omitempty"`
}

// A Stop is where a candidate ended, under the running test or under futility: "predict".
type Stop struct {
	Arm string `json:"arm"`
	// Units were played, of so many Planned. An extension takes them past that.
	Units   int `json:"units"`
	Planned int `json:"planned"`
	// Tasks counts the arm's cells in those units.
	Tasks int `json:"tasks"`
	// Futile is set if it had under a 5% chance of acceptance.
	Futile bool `json:"futile,omitempty"`
	// Look is set if it was decided at one of a fixed test's looks before the last.
	Look int `json:"look,omitempty"`
}

// An Extension carries a run on after its verdict, within the same attempt.
type Extension struct {
	ID   string   `json:"id"`
	Arms []string `json:"arms"`
	// Units are those that it adds to the grid, as the ledger spells them. It may add none.
	Units string `json:"units,omitempty"`
	// Seen counts those of its cases whose results could have been known.
	Seen int `json:"seen,omitempty"`
}

// A Reserve says how far a run has drawn on its gate's units.
type Reserve struct {
	// Left counts the units that an extension or a fresh attempt could still take.
	Left int `json:"left"`
	// Taken counts the run's own first units that are no longer fresh.
	Taken int `json:"taken"`
}

// StopOf returns where a candidate ended, or nil under a gate that keeps no stops.
func (r *Record) StopOf(arm string) *Stop {
	i := slices.IndexFunc(r.Stops, func(s Stop) bool { return s.Arm == arm })
	if i < 0 {
		return nil
	}
	return &r.Stops[i]
}

// PastStop has the cells that count for nothing, as their arm had stopped at an earlier unit.
// They are paid for and stay in the journal, but are in no Arrow file.
func PastStop(j *Journal) map[Key]bool {
	cells := map[Key]bool{}
	if len(j.Looks) > 0 {
		for _, key := range j.Looks[len(j.Looks)-1].PastStop {
			cells[key] = true
		}
	}
	return cells
}
