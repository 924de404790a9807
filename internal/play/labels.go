package play

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// Labelling is what one command remembers of its judge, from one look to the next.
type Labelling struct {
	// Relabel is set until the judge has replaced every label. It does so once, however many looks follow.
	Relabel bool
	// Likeness says what has shown that the judge is an arm's model. It is empty until something has.
	Likeness string
	Progress func(done, total int)
}

// ApplyLabels fills in a play's judged scores from the labels that still hold for it.
// The labels are the truth, and those scores only derive from them.
func ApplyLabels(b *board.Board, i int, play cell.Play, scores []cell.Score) error {
	subjects, err := board.Subjects(b, i, play)
	for _, s := range subjects {
		n := slices.IndexFunc(scores, func(score cell.Score) bool { return score.Axis == s.Rubric.Axis.Name })
		if n >= 0 && judge.Labelled(play) {
			scores[n] = s.Score(board.Labels(b))
		}
	}
	return err
}

// followLabels brings a cell's stored scores up to its labels, and returns its play.
func (r *recorder) followLabels(i int) (cell.Play, error) {
	play, before, err := r.Board.Stored(i)
	if err != nil || before == nil {
		return play, err
	}
	scores := slices.Clone(before)
	if err := ApplyLabels(r.Board, i, play, scores); err != nil {
		return play, err
	}
	return play, r.saveScores(i, before, scores)
}

// A question asks for one label.
type question struct {
	cell   int
	blank  cell.Label
	ticket string
	stored bool // an earlier run has paid for it
}

// survey brings every stored score up to its labels. It returns the labels to
// ask for, shuffled: those that are missing, empty or stale, or with all set every one.
// foreign counts the labels that another judge gave.
func (r *recorder) survey(all bool) (questions []question, foreign int, err error) {
	for _, i := range r.Board.Where(board.IsDone) {
		if len(r.Board.Task(i).Scene.Rubrics) == 0 {
			continue
		}
		play, err := r.followLabels(i)
		if err != nil {
			return nil, 0, err
		}
		subjects, err := board.Subjects(r.Board, i, play)
		if err != nil {
			return nil, 0, err
		}
		for _, subject := range subjects {
			for _, blank := range subject.Blanks() {
				stored := board.Labels(r.Board)(blank)
				holds := judge.Holds(stored, blank)
				if holds && stored.Judge != r.Terms.Plan.Judge.Hash {
					foreign++
				}
				// A label that was absent when its unit was taken stays so.
				if all || !holds && !r.Board.IsSettled(i) {
					questions = append(questions, question{cell: i, blank: blank, ticket: judge.Ticket(blank)})
				}
			}
		}
	}
	slices.SortFunc(questions, func(a, b question) int { return cmp.Compare(a.ticket, b.ticket) })
	return questions, foreign, nil
}

// FollowLabels brings every stored score up to its labels, and asks for none.
func (g Grid) FollowLabels() error {
	r := &recorder{Grid: g}
	_, _, err := r.survey(false)
	return err
}

// LabelsDue counts the labels that [Grid.Label] would ask a model for.
func (g Grid) LabelsDue(relabel bool) (int, error) {
	if g.Terms.Plan.Judge == nil || g.Terms.Plan.Judge.Human() {
		return 0, nil
	}
	r := &recorder{Grid: g}
	questions, _, err := r.survey(relabel)
	return len(questions), err
}

// Label asks the judge, if that is a model, for the labels that the done cells lack.
func (g Grid) Label(ctx context.Context, l *Labelling) error {
	if g.Terms.Plan.Judge == nil {
		return nil
	}
	foreign, err := g.askForMissing(ctx, l)
	if loss, lost := errors.AsType[*chat.Loss](err); lost {
		return hold.Because(verdict.HeldForLabelling, "labelling stopped, as %s", loss.Cause).
			Next(wayToResumeLabelling(g.Terms, loss))
	}
	if err != nil {
		return err
	}
	if foreign > 0 {
		return hold.Because(verdict.HeldForLabelling, "%s came from a different judge from the one that "+
			"the spec now names",
			text.Count(foreign, "label")).
			Next("put that judge back in the spec; or replace all the labels, which spends no attempt: " +
				admit.RelabelStep(g.Terms))
	}
	return g.Impartial(l)
}

func wayToResumeLabelling(t *admit.Terms, loss *chat.Loss) string {
	way := cmp.Or(loss.Way, "check the judge") +
		", then run the same command again; the cells and their labels are kept"
	if t.Lock != nil && !t.Exceptions().AllowNonstandard {
		way += "\nthe lock names the judge, so a change to its name, " +
			"endpoint or params also needs allow_nonstandard: true in the spec. That spends no attempt"
	}
	return way
}

// askForMissing asks for nothing that would be mixed with another judge's labels. It counts those.
func (g Grid) askForMissing(ctx context.Context, l *Labelling) (foreign int, err error) {
	r := &recorder{Grid: g}
	questions, foreign, err := r.survey(l.Relabel)
	wouldMix := foreign > 0 && !l.Relabel
	if err != nil || len(questions) == 0 || g.Host.judgeModel() == nil || wouldMix {
		return foreign, err
	}
	if err := askJudge(ctx, r, l, questions); err != nil {
		return 0, err
	}
	l.Relabel = false
	_, foreign, err = r.survey(false)
	return foreign, err
}

// Impartial holds a rule that would rest on an arm's own judgement, by all that has been seen so far.
func (g Grid) Impartial(l *Labelling) error {
	likeness := l.Likeness
	if likeness == "" && !l.Relabel {
		likeness = admit.StoredLikeness(g.Run.Journal.Judging(g.Terms.Plan.Judge.Hash))
	}
	return g.Terms.Impartial(likeness, g.Run.Started())
}
