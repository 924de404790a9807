package play

import (
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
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

// A trial plays a few cells one at a time, and stores none.
type trial struct {
	host   *Host
	terms  *admit.Terms
	ledger *ledger.Ledger
	judge  *judge.Judge // nil until a label is needed
	// trouble is the last cell that was lost or failed.
	trouble error
}

// Try plays every arm on the terms' grid, and hands each cell to show. own are
// the arms' own players. If a cell was lost or failed, the error is a [chat.Loss].
func (h *Host) Try(ctx context.Context, t *admit.Terms, own []cell.Player, l *ledger.Ledger, show func(Tried)) error {
	tr := &trial{host: h, terms: t, ledger: l}
	for _, task := range t.Grid {
		for n, a := range t.Plan.Arms {
			tried, err := tr.playCell(ctx, a, own[n], task)
			if err != nil {
				return err
			}
			tried.Simulated = a.Traits().Simulated
			show(tried)
		}
	}
	return tr.trouble
}

func (tr *trial) playCell(ctx context.Context, a *arm.Arm, own cell.Player, task plan.Task) (Tried, error) {
	player, closeVisit := tr.host.forCell(a, own)
	defer closeVisit()
	play, err := player.Play(ctx, task.Scene.Job(a.Name, task.Case, task.Seed))
	switch loss, lost := errors.AsType[*chat.Loss](err); {
	case lost && !loss.Fatal:
		tr.trouble = loss
	case err != nil:
		return Tried{}, err
	case play.Status == cell.Failed:
		tr.trouble = &chat.Loss{Cause: play.String() + " failed: " + play.Reason, Way: "mend the arm"}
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
	for _, r := range s.Rubrics {
		if err := tr.label(ctx, s, r, &tried); err != nil {
			return tried, err
		}
	}
	for _, score := range tried.Scores {
		if explained := s.Explain(score.Axis, play); explained != "" && play.Status == cell.Done {
			tried.Explained[score.Axis] = explained
		}
	}
	return tried, nil
}

// label shows what a model that judges makes of a cell.
func (tr *trial) label(ctx context.Context, s *scene.Scene, r *scene.Rubric, tried *Tried) (err error) {
	if !judge.Labelled(tried.Play) {
		return nil
	}
	p := tr.terms.Plan
	n := slices.IndexFunc(tried.Scores, func(score cell.Score) bool { return score.Axis == r.Axis.Name })
	score := &tried.Scores[n]
	if p.Judge.Human() {
		score.Why = "for a person to label"
		return nil
	}
	if tr.judge == nil {
		tr.judge, err = tr.host.OpenJudge(ctx)
		if err != nil {
			return err
		}
	}
	blind := Blind(storedArms(tr.terms), []string{tried.Served})
	item := blind.Item(s, r, tried.Play)
	item.Images, err = r.ShowImages(tried.Play, s.Case(tried.CaseID), tr.host.runDir)
	if err != nil {
		return err
	}
	answer, err := tr.judge.Ask(ctx, item, 0)
	if err != nil {
		return err
	}
	score.Label = answer.Label
	score.Why = answer.Reason
	if label, known := r.Find(answer.Label); known {
		score.Value = &label.Score
	}
	if p.PlainLikeness() != "" {
		tried.Explained[r.Axis.Name] = "(self_judged) "
	}
	return nil
}
