package judge

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Subject is one cell on one judged axis. It says which labels the cell takes, and what score they give.
type Subject struct {
	Scene  *scene.Scene
	Rubric *scene.Rubric
	Play   cell.Play
	// Incumbent is that arm's play of the same task, if the axis is pairwise and Play is a candidate's.
	// It has no status until it is played.
	Incumbent cell.Play
}

// Plays are those of a run, as its journal has them.
type Plays interface {
	Has(cell.Key) bool
	Cell(cell.Key) (cell.Play, []cell.Score, error)
}

// Labels finds the label that is stored for a blank one. That may be empty or stale.
type Labels func(blank cell.Label) cell.Label

// Subjects has one for each rubric of a play's scene, in their order.
func Subjects(s *scene.Scene, play cell.Play, plays Plays) (subjects []Subject, err error) {
	key := play.Key
	key.Arm = specs.Incumbent
	for _, r := range s.Rubrics {
		subject := Subject{Scene: s, Rubric: r, Play: play}
		if r.Pairwise && play.Key != key && plays.Has(key) {
			subject.Incumbent, _, err = plays.Cell(key)
			if err != nil {
				return nil, err
			}
		}
		subjects = append(subjects, subject)
	}
	return subjects, nil
}

// Labelled reports whether a play takes a label. The others have no score, or the worst.
func Labelled(play cell.Play) bool {
	emptyRecord := play.Recorded && play.Text == "" && len(play.Events) == 0
	return play.Status == cell.Done && !play.Overflowed && !play.Leaked && !emptyRecord
}

// Scored reports whether the subject's score is the one that [Subject.Score] gives.
func (s Subject) Scored() bool {
	return Labelled(s.Play) && (!s.Rubric.Pairwise || Labelled(s.Incumbent))
}

// Blanks are the labels that the subject takes, yet to be filled in.
// A rubric takes one. A pair takes one for each order, or none if its replies are identical.
func (s Subject) Blanks() []cell.Label {
	if !s.Scored() || s.Identical() {
		return nil
	}
	blank := cell.Label{Key: s.Play.Key, Axis: s.Rubric.Axis.Name, Cell: s.hash(s.Play), Rubric: s.Rubric.Hash}
	if !s.Rubric.Pairwise {
		return []cell.Label{blank}
	}
	blank.Cell = seal.Hash(blank.Cell, s.hash(s.Incumbent))
	first, second := blank, blank
	first.Order, second.Order = cell.CandidateFirst, cell.CandidateSecond
	return []cell.Label{first, second}
}

func (s Subject) hash(play cell.Play) string {
	parts := []string{play.String(), play.Text, fmt.Sprintf("%q", s.Scene.Show(s.Rubric, play))}
	for _, e := range play.Events {
		parts = append(parts, e.Role, e.Type, e.Tool, e.Content)
	}
	return seal.Hash(parts...)
}

// Score gives the score of the subject's labels. It has no value unless each of them holds.
func (s Subject) Score(stored Labels) cell.Score {
	score := cell.Score{Axis: s.Rubric.Axis.Name}
	given, whole := s.given(stored)
	if !whole {
		return score
	}
	if s.Rubric.Pairwise {
		return s.scorePair(given)
	}
	label, _ := s.Rubric.Find(given[0].Label)
	score.Value, score.Label, score.Why = &label.Score, label.Name, given[0].Reason
	return score
}

// given returns the stored label of each blank. whole is false if there is no score to be had from them.
func (s Subject) given(stored Labels) (labels []cell.Label, whole bool) {
	for _, blank := range s.Blanks() {
		label := stored(blank)
		if _, known := s.Rubric.Find(label.Label); !known || !Holds(label, blank) {
			return nil, false
		}
		labels = append(labels, label)
	}
	return labels, s.Scored()
}

// WithImages is a play that names the images of the subject's case, if it has any.
func (s Subject) WithImages() cell.Play {
	if len(s.Play.Images) == 0 && len(s.Incumbent.Images) > 0 {
		return s.Incumbent
	}
	return s.Play
}

// Holds reports whether a stored label answers the blank one: it is neither empty nor stale.
func Holds(stored, blank cell.Label) bool {
	sameQuestion := stored.Cell == blank.Cell && stored.Rubric == blank.Rubric && stored.Order == blank.Order
	return stored.Label != "" && sameQuestion
}

// Ticket stands for a blank label before a labeller. It says nothing of the cell or the order, and
// sorts as a shuffle. It begins with a letter, so no spreadsheet takes it for a number.
func Ticket(blank cell.Label) string {
	parts := []string{blank.Axis, blank.Cell, blank.Rubric}
	if blank.Order != 0 {
		parts = append(parts, strconv.Itoa(blank.Order))
	}
	return "L" + seal.Hash(parts...)[:15]
}

// SortKey sorts blank labels into the order in which people get them. That is by ticket, but every pair is met once
// before any is met again, so that a vote is not given from memory. Which order comes first is as random as a ticket.
func SortKey(blank cell.Label) string {
	if blank.Order == 0 {
		return Ticket(blank)
	}
	other := blank
	other.Order = cell.CandidateFirst + cell.CandidateSecond - blank.Order
	tickets := []string{Ticket(blank), Ticket(other)}
	round := "1"
	if tickets[0] > tickets[1] {
		round = "2"
	}
	return round + slices.Min(tickets)
}
