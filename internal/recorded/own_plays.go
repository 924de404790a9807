package recorded

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/store"
)

// ownPlays says where the journal is that holds all that one arm of a run did.
type ownPlays struct{ dir, run, arm string }

// AddReplies gives the cells of a masterwork run their replies, events and usage.
// Read leaves those out, as they are large and a comparison needs none. Every other format has them already.
func (s *Source) AddReplies() error {
	if s.ownPlays == nil {
		return nil
	}
	run, unopened := store.View(s.ownPlays.dir, "")
	if unopened == nil {
		defer run.Close()
	}
	if unopened != nil || !hasOwnJournal(run, s.ownPlays.run) {
		s.Notes = append(s.Notes, "its replies are not read, as the journal of its run is gone")
		return nil
	}
	for i := range s.Cells {
		c := &s.Cells[i]
		key := c.Key
		key.Arm = s.ownPlays.arm
		if !run.Journal.Has(key) {
			continue
		}
		played, _, err := run.Journal.Cell(key)
		if err != nil {
			return err
		}
		if played.Status == cell.Done {
			c.takeReply(played)
		}
	}
	return nil
}

// takeReply takes all that a check reads. A cell that has no score on the chosen axes has a reply all the same.
func (c *Cell) takeReply(played cell.Play) {
	c.Play = cell.Play{
		Key: c.Key, Status: cell.Done, Reported: c.Reported, Redraws: c.Redraws,
		Text: played.Text, Events: played.Events, History: played.History, Asides: played.Asides,
		Ending: played.Ending, Usage: played.Usage, Seconds: played.Seconds,
		Truncated: played.Truncated, Overflowed: played.Overflowed, Leaked: played.Leaked, Opaque: played.Opaque,
		Conversation: played.Conversation, MCPTools: played.MCPTools,
		NoSteps: played.NoSteps, HidesOwnCalls: played.HidesOwnCalls,
	}
	if played.Receipt.Reused() {
		c.Seconds = 0 // which stands for unknown
	}
	c.ShowsQuestion = !played.Recorded && len(played.Events) > 0
	c.AskedOf = played.Images
	// A play that was itself recorded may have been made with images that its scene left out.
	c.KnowsImages = !played.Recorded || len(played.Images) > 0
}
