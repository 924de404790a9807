package reuse

import (
	"cmp"
	"fmt"
	"os"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// A builder makes the index of a journal.
type builder struct {
	index
	journal *results.Journal
	dir     string
	// relabelled is set when some label has been replaced, so that the latest need not be the first.
	relabelled bool
	// answered has the arms with a done play.
	answered map[string]bool
	// sets has the place of each set of names in the head, and ofArm that of one which an arm answered under.
	sets, ofArm map[string]uint32
	// pending are the plays that failed or name no model, by arm. They go by what the arm's other plays show.
	pending map[string][]entry
}

// build lists what a journal's own run paid for. info is from before the journal was read.
func build(dir string, j *results.Journal, info os.FileInfo) (index, error) {
	b := builder{journal: j, dir: dir, relabelled: j.Judging("").Replaced > 0, answered: map[string]bool{}}
	b.sets, b.ofArm, b.pending = map[string]uint32{}, map[string]uint32{}, map[string][]entry{}
	b.head = head{
		Format:  indexFormat,
		Size:    info.Size(),
		Changed: info.ModTime().UnixNano(),
		Journal: j.ID(),
		Lock:    j.Header.Lock,
		Served:  []Served{nil},
		Latest:  map[string]naming{},
		Redraws: map[int64][]chat.Redraw{},
	}
	// No setpoint has followed these, so they may have been played in broken surroundings.
	unvouched := map[cell.Key]bool{}
	for _, key := range j.Unvouched() {
		unvouched[key] = true
	}
	err := j.Each(func(play cell.Play, scores []cell.Score) error {
		if play.Status != cell.Lost && !unvouched[play.Key] {
			b.addPlay(&play)
			b.addLabels(play.Key, scores)
		}
		return nil
	})
	// A play that failed was still that model's, and is used for as long as the arm's others are.
	for arm, entries := range b.pending {
		if !b.answered[arm] {
			// An arm that fails every cell more likely lacks something, such as a variable, that is soon mended.
			continue
		}
		for _, e := range entries {
			e.served = cmp.Or(e.served, b.ofArm[arm])
			b.entries = e.appendTo(b.entries)
		}
	}
	b.head.Entries = len(b.entries) / entrySize
	return b.index, err
}

func (b *builder) addPlay(play *cell.Play) {
	b.answered[play.Arm] = b.answered[play.Arm] || play.Status == cell.Done
	e, own := b.entryOf(play.Receipt, play.Key, "")
	if !own {
		return
	}
	e.failed = play.Status == cell.Failed
	if play.Redraws != nil {
		b.head.Redraws[e.place.At] = play.Redraws
	}
	e.served = b.setOf(ServedIn(play), e.date)
	if e.served == 0 || e.failed {
		b.pending[play.Arm] = append(b.pending[play.Arm], e)
		return
	}
	b.ofArm[play.Arm] = e.served
	b.entries = e.appendTo(b.entries)
}

func (b *builder) addLabels(key cell.Key, scores []cell.Score) {
	for _, score := range scores {
		for _, slot := range cell.Slots(score.Axis) {
			b.addLabel(key, slot)
		}
	}
}

func (b *builder) addLabel(key cell.Key, slot string) {
	label, _ := b.journal.Label(key, slot)
	if label.Label == "" || label.Receipt == nil {
		return
	}
	first := &label
	if b.relabelled {
		_, first = results.ReadPlace(b.dir, results.PlaceOf(b.journal, key, slot))
	}
	if first == nil {
		return
	}
	if e, own := b.entryOf(first.Receipt, key, slot); own {
		e.served = b.setOf(ServedInLabel(first), e.date)
		b.entries = e.appendTo(b.entries)
	}
}

// entryOf is for a cell's play, or with a slot for its label. own is false unless this run paid for that.
func (b *builder) entryOf(r *cell.Receipt, key cell.Key, slot string) (e entry, own bool) {
	if r == nil || r.Reused() {
		return e, false
	}
	e = entry{date: r.Date.UnixMilli(), place: results.PlaceOf(b.journal, key, slot)}
	e.ofIncumbent = key.Arm == specs.Incumbent
	e.key, own = parseKey(r.Key)
	return e, own
}

// setOf returns the place of a set of names in the head, which is 0 for none.
func (b *builder) setOf(served Served, date int64) uint32 {
	if len(served) == 0 {
		return 0
	}
	for model, name := range served {
		if date >= b.head.Latest[model].Date {
			b.head.Latest[model] = naming{name, date}
		}
	}
	spelt := fmt.Sprintf("%q", served) // in the order of its keys
	if _, known := b.sets[spelt]; !known {
		b.sets[spelt] = uint32(len(b.head.Served))
		b.head.Served = append(b.head.Served, served)
	}
	return b.sets[spelt]
}
