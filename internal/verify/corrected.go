package verify

import (
	"cmp"
	"fmt"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// Corrections are the cells of an older run that today's checks score otherwise.
type Corrections struct {
	scores  map[cell.Key][]cell.Score // today's, by cell
	example string
}

func (c *Corrections) add(key cell.Key, stored, corrected []cell.Score) {
	if c.scores == nil {
		c.scores = map[cell.Key][]cell.Score{}
	}
	c.scores[key] = corrected
	for _, d := range differ.Values(cell.ByAxis(stored), cell.ByAxis(corrected)) {
		found := describe(key, d)
		if why := corrected[indexOf(corrected, d.Field)].Why; why != "" {
			found += " (" + why + ")"
		}
		// The greatest is the same whatever the order in which the cells were checked.
		c.example = max(c.example, found)
	}
}

// Warning is empty if there are none. dir is the run's folder.
func (c *Corrections) Warning(dir string) string {
	if len(c.scores) == 0 {
		return ""
	}
	return fmt.Sprintf("the verdict stands, but checks have been corrected since this run, "+
		"and today's checks score %s differently. For one:\n%s\nfor its numbers by today's checks: %s",
		text.Count(len(c.scores), "cell"), c.example, text.Command("rescore", text.Path(dir)))
}

func (c *Corrections) applyTo(b *board.Board) {
	for i := range b.Cells {
		if scores, found := c.scores[b.Key(i)]; found {
			b.SetScores(i, scores)
		}
	}
}

// CorrectionsIn finds them in a journal that was played on a plan's scenes. It runs no program.
func CorrectionsIn(p *plan.Plan, journal *results.Journal) (*Corrections, error) {
	scenes := map[string]*scene.Scene{}
	for _, s := range p.Scenes {
		scenes[s.Name] = s
	}
	c := &Corrections{}
	return c, journal.Each(func(play cell.Play, stored []cell.Score) error {
		s := scenes[play.Scene]
		if s == nil || s.Case(play.CaseID) == nil {
			return nil
		}
		if corrected := s.Corrected(play, stored); corrected != nil {
			c.add(play.Key, stored, corrected)
		}
		return nil
	})
}

// BeforeActing is what a person should know before they sign or promote an older run, or "".
func BeforeActing(run *store.Run, record *results.Record) string {
	if record.Counting >= decide.Counting {
		return ""
	}
	unknown := "this run was scored before some checks and readers were corrected; to see if that matters: " +
		text.Command("verify", text.Path(run.Dir))
	path, err := run.Spec(record, "")
	if err != nil || run.Journal.Header == nil {
		return unknown
	}
	p, err := plan.LoadStored(path, run.Journal.Header, record)
	if err != nil || p.Standard().ScenesHash() != record.Hashes["scenes"] {
		return unknown
	}
	corrections, err := CorrectionsIn(p, run.Journal)
	if err != nil {
		return unknown
	}
	warnings := append(RecordedToday(run, p), p.Misread, corrections.Warning(run.Dir))
	return cmp.Or(warnings...)
}
