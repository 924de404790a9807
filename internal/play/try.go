package play

import (
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/reuse"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A Tried is a cell that --try played.
type Tried struct {
	cell.Play
	Input  string       `json:"input"`
	Scores []cell.Score `json:"scores"`
	// ImageFiles are the paths of the images that came with the input.
	ImageFiles []string `json:"image_files,omitempty"`
	// Explained says, by axis, what a text check extracted and what it expected.
	Explained map[string]string `json:"explained"`
	Simulated bool              `json:"simulated"`
}

// A trial plays a few cells one at a time.
type trial struct {
	host   *Host
	terms  *admit.Terms
	ledger *ledger.Ledger
	reuser *Reuser
	kept   tryJournal
	judge  *judge.Judge // nil until a label is needed
	// plays are those so far, among which a candidate's finds the incumbent's.
	plays playsByKey
	// trouble is the last cell that was lost or failed.
	trouble error
}

// Try plays every arm on the terms' grid, and hands each cell to show. own are
// the arms' own players. If a cell was lost or failed, the error is a [chat.Loss].
func (h *Host) Try(ctx context.Context, t *admit.Terms, own []cell.Player, l *ledger.Ledger, show func(Tried)) error {
	tr := &trial{host: h, terms: t, ledger: l, reuser: NewReuser(t, true, h.say), kept: tryJournal{terms: t}}
	tr.plays = playsByKey{}
	defer tr.kept.close()
	for _, task := range t.Grid {
		for n, a := range t.Plan.Arms {
			tried, err := tr.playCell(ctx, n, own[n], task)
			if err != nil {
				return err
			}
			tried.Simulated = a.Traits().Simulated
			show(tried)
		}
	}
	return tr.trouble
}

func (tr *trial) playCell(ctx context.Context, arm int, own cell.Player, task plan.Task) (_ Tried, err error) {
	play, stored := tr.reuser.play(tr.terms, arm, task)
	if !stored {
		a := tr.terms.Plan.Arms[arm]
		player, closeVisit := tr.host.forCell(a, own)
		defer closeVisit()
		play, err = player.Play(ctx, task.Scene.Job(a.Name, task.Case, task.Seed))
		tr.reuser.giveReceipt(tr.terms, arm, task, &play)
	}
	switch loss, lost := errors.AsType[*chat.Loss](err); {
	case lost && !loss.Fatal:
		tr.trouble = loss
	case err != nil:
		return Tried{}, err
	case play.Status == cell.Failed:
		tr.trouble = &chat.Loss{Cause: play.String() + " failed: " + play.Reason, Way: "fix the arm"}
		if stored {
			tr.trouble = &chat.Loss{
				Cause: play.String() + " failed when it was first played: " + play.Reason,
				Way:   "fix the arm, and give it a new version; or add --fresh",
			}
		}
	default:
		if err := tr.tellLedger(); err != nil {
			return Tried{}, err
		}
	}
	return tr.score(ctx, task.Scene, play)
}

// tellLedger records, once, which cases are shown. It comes before any result is.
func (tr *trial) tellLedger() error {
	t := tr.terms
	known, _ := tr.ledger.Tried("")
	if len(t.Grid.Without(known)) == 0 {
		return nil
	}
	if err := t.Plan.MakeRuns(); err != nil {
		return err
	}
	return tr.ledger.Start(startOf(t))
}

func (tr *trial) score(ctx context.Context, s *scene.Scene, play cell.Play) (tried Tried, err error) {
	tried = Tried{Play: play, Input: s.Setting.Told(play), Explained: map[string]string{}}
	for _, file := range s.Case(play.CaseID).Images {
		tried.ImageFiles = append(tried.ImageFiles, text.Path(file.Path))
	}
	tried.Scores, err = s.Score(ctx, play, tr.host.SceneEnv())
	if err != nil {
		return tried, err
	}
	tr.plays[play.Key] = play
	subjects, err := judge.Subjects(s, play, tr.plays)
	if err != nil {
		return tried, err
	}
	var labels []cell.Label
	for _, subject := range subjects {
		given, err := tr.label(ctx, subject, &tried)
		if err != nil {
			return tried, err
		}
		labels = append(labels, slices.DeleteFunc(given, func(l cell.Label) bool { return l.Receipt == nil })...)
	}
	for _, score := range tried.Scores {
		if explained := s.Explain(score.Axis, play); explained != "" && play.Status == cell.Done {
			tried.Explained[score.Axis] = explained
		}
	}
	return tried, tr.kept.keep(play, tried.Scores, labels)
}

// label shows what a model that judges makes of a cell.
func (tr *trial) label(ctx context.Context, s judge.Subject, tried *Tried) (given []cell.Label, err error) {
	p, axis := tr.terms.Plan, s.Rubric.Axis.Name
	n := slices.IndexFunc(tried.Scores, func(score cell.Score) bool { return score.Axis == axis })
	score := &tried.Scores[n]
	switch {
	case !s.Scored():
		if s.Rubric.Pairwise && judge.Labelled(s.Play) {
			score.Why = whyNoPair(s)
		}
		return nil, nil
	case p.Judge.Human() && !s.Identical():
		score.Why = "for a person to label"
		return nil, nil
	}
	byOrder := map[int]cell.Label{}
	for _, blank := range s.Blanks() {
		answer, err := tr.answer(ctx, s, blank)
		if err != nil {
			return nil, err
		}
		byOrder[blank.Order] = answering(blank, answer)
		given = append(given, byOrder[blank.Order])
	}
	*score = s.Score(func(blank cell.Label) cell.Label { return byOrder[blank.Order] })
	for _, label := range given {
		if label.Label == "" {
			score.Why = label.Reason
		}
	}
	if p.PlainLikeness() != "" {
		tried.Explained[axis] = "(self_judged) "
	}
	return given, nil
}

func whyNoPair(s judge.Subject) string {
	if s.Play.Arm == specs.Incumbent {
		return "each candidate's reply is judged against this one"
	}
	return "the incumbent has no reply to compare with this one"
}

// answer takes a stored label, or else asks the judge.
func (tr *trial) answer(ctx context.Context, s judge.Subject, blank cell.Label) (cell.Label, error) {
	t, play := tr.terms, s.WithImages()
	item := Blind(storedArms(t), []string{s.Play.Served, s.Incumbent.Served}).Item(s, blank)
	key := reuse.LabelKey(t.Plan.Judge, item, play.Images)
	if tr.reuser.mayReuseLabel(t, s) {
		tr.reuser.store.Find(map[reuse.Key]bool{key: true})
		if label, found := reuse.Label(tr.reuser.store, key, t.Plan.Judge); found {
			return label, nil
		}
	}
	var err error
	if tr.judge == nil {
		tr.judge, err = tr.host.OpenJudge(ctx)
		if err != nil {
			return cell.Label{}, err
		}
	}
	item.Images, err = s.Rubric.ShowImages(play, s.Scene.Case(play.CaseID), tr.host.runDir)
	if err != nil {
		return cell.Label{}, err
	}
	label, err := tr.judge.Ask(ctx, item, 0)
	tr.reuser.giveLabelReceipt(t, key, &label)
	return label, err
}
