package results

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/masterwork/masterwork/internal/text"
)

// A cellIndex knows where each cell's lines lie in the journal.
type cellIndex struct {
	entries map[place]entry
	names   text.Numbering // of arms, scenes and cases
}

// A place is a [Key] in little room, as there may be millions.
type place struct {
	arm, scene, caseID int32 // among the index's names
	seed               int
}

// An entry is where a cell's lines lie, and what became of its play.
type entry struct {
	playAt, scoresAt     int64
	playSize, scoresSize uint32
	replays              int16
	settled              bool // done or failed, so no later play replaces it
	done                 bool
	paid                 bool // it took tokens or money
	reused               bool
	undone               undoing
}

// An undoing is why a cell is lost although its stored play is not. It is 0 for any other cell.
type undoing uint8

const (
	doubted  undoing = iota + 1 // a setpoint failed after it
	reopened                    // it failed, and is to be played again
)

// place gives a name that the index lacks the number 0, which no cell has.
func (x *cellIndex) place(key Key) place {
	return place{x.names.Of(key.Arm), x.names.Of(key.Scene), x.names.Of(key.CaseID), key.Seed}
}

func (x *cellIndex) key(p place) Key {
	name := func(number int32) string { return string(x.names.Bytes(number)) }
	return Key{Arm: name(p.arm), Scene: name(p.scene), CaseID: name(p.caseID), Seed: p.seed}
}

func (x *cellIndex) find(key Key) (e entry, known bool) {
	e, known = x.entries[x.place(key)]
	return e, known
}

// addPlay reports whether the play is now its cell's. A done or failed one is not replaced.
func (x *cellIndex) addPlay(play *Play, at int64, size int) (kept bool) {
	p := place{x.names.Add(play.Arm), x.names.Add(play.Scene), x.names.Add(play.CaseID), play.Seed}
	earlier, known := x.entries[p]
	if earlier.settled {
		return false
	}
	e := entry{
		playAt:   at,
		playSize: uint32(size),
		settled:  play.Status != Lost,
		done:     play.Status == Done,
		paid:     paidFor(play),
		reused:   play.Receipt.Reused(),
	}
	if known {
		e.replays = earlier.replays + 1
	}
	if x.entries == nil {
		x.entries = map[place]entry{}
	}
	x.entries[p] = e
	return true
}

func (x *cellIndex) addScores(key Key, at int64, size int) {
	p := x.place(key)
	if e, known := x.entries[p]; known {
		e.scoresAt = at
		e.scoresSize = uint32(size)
		x.entries[p] = e
	}
}

// doubt makes a cell lost, and returns the entry that it had.
func (x *cellIndex) doubt(key Key) entry {
	p := x.place(key)
	was, known := x.entries[p]
	if known {
		x.entries[p] = entry{playAt: was.playAt, playSize: was.playSize, replays: was.replays, undone: doubted}
	}
	return was
}

// reopen makes a failed cell lost.
func (x *cellIndex) reopen(key Key) {
	p := x.place(key)
	if was := x.entries[p]; was.settled && !was.done {
		x.entries[p] = entry{playAt: was.playAt, playSize: was.playSize, replays: was.replays, undone: reopened}
	}
}

// allPlayAgain reports whether a cell is to be played again, along with the cells of its task
// in every arm that is played here. Recorded results and stored plays are not.
func (x *cellIndex) allPlayAgain(key Key, arms []Arm) bool {
	isKept := func(arm string) bool {
		e, _ := x.find(Key{Arm: arm, Scene: key.Scene, CaseID: key.CaseID, Seed: key.Seed})
		return e.settled && !e.reused
	}
	keepsPlay := func(a Arm) bool { return a.Origin == nil && isKept(a.Name) }
	return !isKept(key.Arm) && !slices.ContainsFunc(arms, keepsPlay)
}

// settledSince lists the done and failed cells whose plays lie at or after this place in the file.
// It leaves out the reused ones, which were played before.
func (x *cellIndex) settledSince(at int64) (keys []Key) {
	for p, e := range x.entries {
		if e.settled && !e.reused && e.playAt >= at {
			keys = append(keys, x.key(p))
		}
	}
	return keys
}

// A listed is a cell to be sorted.
type listed struct {
	// caseStart is the first bytes of the case's id. In a large grid each lookup of a name misses the cache.
	caseStart uint64
	place
	entry
}

// sorted lists the cells by scene, case, seed and arm.
func (x *cellIndex) sorted() []listed {
	cells := make([]listed, 0, len(x.entries))
	for p, e := range x.entries {
		var start [8]byte
		copy(start[:], x.names.Bytes(p.caseID))
		cells = append(cells, listed{binary.BigEndian.Uint64(start[:]), p, e})
	}
	byName := func(a, b int32) int { return bytes.Compare(x.names.Bytes(a), x.names.Bytes(b)) }
	slices.SortFunc(cells, func(a, b listed) int {
		switch {
		case a.scene != b.scene:
			return byName(a.scene, b.scene)
		case a.caseStart != b.caseStart:
			return cmp.Compare(a.caseStart, b.caseStart)
		case a.caseID != b.caseID:
			return byName(a.caseID, b.caseID)
		case a.seed != b.seed:
			return cmp.Compare(a.seed, b.seed)
		}
		return byName(a.arm, b.arm)
	})
	return cells
}
