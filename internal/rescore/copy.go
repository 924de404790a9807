// Package rescore gives a stored run's plays to a new run, and sets the new scores beside the old.
package rescore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// Copied is what is kept of the old run beside its plays.
type Copied struct {
	// Scores are the old ones, under the keys that the cells now have.
	Scores map[cell.Key][]cell.Score
	// Warnings say which plays were left out, and which answered another question than the plan asks.
	Warnings []string
}

// Copy puts an old journal's plays in a new one, without their scores. Plays that it has already are kept.
// The outline is the new run's.
func Copy(p *plan.Plan, from, to *results.Journal, outline *results.Outline) (Copied, error) {
	if to.Header == nil {
		if err := begin(p, from, to, outline); err != nil {
			return Copied{}, err
		}
	}
	if err := reprice(p, from, to); err != nil {
		return Copied{}, err
	}
	copied := Copied{Scores: map[cell.Key][]cell.Score{}}
	cases := newFinder(p)
	prices := to.Prices.ByArm()
	var gone, reworded, unpriced int
	pastStop := results.PastStop(from)
	err := from.Each(func(play cell.Play, scores []cell.Score) error {
		if pastStop[play.Key] {
			return nil
		}
		id, sameQuestion, found := cases.find(play)
		play.CaseID = id
		if _, taken := copied.Scores[play.Key]; taken || !found {
			gone++
			return nil
		}
		if !sameQuestion {
			reworded++
		}
		if price, found := prices[play.Arm]; found && cannotBePriced(play, price) {
			unpriced++
		}
		copied.Scores[play.Key] = scores
		if to.Has(play.Key) {
			return nil
		}
		if err := to.AddPlay(play); err != nil {
			return err
		}
		return copyLabels(p, from, to, play.Key, scores)
	})
	if err != nil {
		return Copied{}, err
	}
	if to.Header == nil {
		return Copied{}, fault.At(text.Path(p.Spec.Path), "has none of the scenes and cases that the run played").
			Hint("keep their names, ids and questions, and change only the axes")
	}
	if gone > 0 {
		copied.Warnings = append(copied.Warnings,
			"left out, as the spec no longer has the scene or the case: "+text.Count(gone, "cell"))
	}
	if reworded > 0 {
		copied.Warnings = append(copied.Warnings,
			fmt.Sprintf("%s answered a different question from the one that "+
				"the spec now asks", text.Count(reworded, "cell")))
	}
	if unpriced > 0 {
		copied.Warnings = append(copied.Warnings, "no cost at today's price is known for "+
			text.Count(unpriced, "cell")+", since the run did not keep how many of their tokens were input")
	}
	if n := len(tentativeLabels(p, from)); n > 0 {
		copied.Warnings = append(copied.Warnings, "left out, as the viewer can still take them back: "+
			text.Count(n, "label")+". To make them final, repeat the command that was held")
	}
	return copied, nil
}

// ShareImages gives a new run's folder the images of its plays, so that it can be labelled and reported alone.
// One that the old run has lost is left out: whatever needs it then says so.
func ShareImages(plays *results.Journal, from, to string) error {
	if len(plays.Header.Images) == 0 {
		return nil
	}
	return plays.Each(func(play cell.Play, _ []cell.Score) error {
		for _, name := range play.Images {
			if err := imagefile.Share(from, to, name); err != nil {
				return err
			}
		}
		return nil
	})
}

// journalPrefix comes before the id of the journal that was read, in that of its copy.
const journalPrefix = "rescored-"

// FirstJournal is the id of the journal whose plays a rescored one has, however often they were rescored.
// Any other id is given back as it is.
func FirstJournal(id string) string {
	for strings.HasPrefix(id, journalPrefix) {
		id = id[len(journalPrefix):]
	}
	return id
}

func begin(p *plan.Plan, from, to *results.Journal, outline *results.Outline) error {
	if err := p.MakeRuns(); err != nil {
		return err
	}
	header := *from.Header
	header.ID = journalPrefix + header.ID
	header.Receipts = false // its plays are copies
	header.ServerAxes = plan.ServerAxes(p)
	header.Outline = outline
	// The plays are copied at the prices at which they are read.
	header.Arms = slices.Clone(header.Arms)
	for n, a := range header.Arms {
		rates := chat.RatesIn(from.Prices.ByArm(), from.Prices.ByModel(), a.Name)
		header.Arms[n].Price, header.Arms[n].ModelPrices = rates.Flat, rates.ByName
	}
	if err := to.Begin(header, 0); err != nil {
		return err
	}
	for _, look := range from.Looks {
		if err := to.AddLook(look); err != nil {
			return err
		}
	}
	return nil
}

// tentativeLabels are not copied. Whoever saw their effect could take them back, and leave no stamp.
func tentativeLabels(p *plan.Plan, from *results.Journal) []cell.Label {
	if p.Judge == nil || !p.Judge.Human() {
		return nil
	}
	labels, _ := results.Tentative(from, results.Mark{})
	return labels
}

// copyLabels keeps a cell's labels if the plan's judge gave them.
func copyLabels(p *plan.Plan, from, to *results.Journal, key cell.Key, scores []cell.Score) error {
	if p.Judge == nil {
		return nil
	}
	var slots []string
	for _, score := range scores {
		slots = append(slots, cell.Slots(score.Axis)...)
	}
	for _, slot := range slots {
		label, _ := from.Label(key, slot)
		if label.Label == "" || label.Judge != p.Judge.Hash {
			continue
		}
		isThis := func(l cell.Label) bool { return l.Key == key && cell.SlotOf(l) == slot }
		if slices.ContainsFunc(tentativeLabels(p, from), isThis) {
			continue
		}
		// It was paid for in the other run.
		label.Receipt = nil
		label.Calls = 0
		label.Usage = chat.Usage{}
		if err := to.AddLabel(label); err != nil {
			return err
		}
	}
	return nil
}
