// Package try plays a spec's first cases, to show whether the arms answer and
// the checks read them. It reaches no verdict.
package try

import (
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/verdict"
)

// A Cell is one that was tried.
type Cell struct {
	cell.Play
	Input  string       `json:"input"`
	Scores []cell.Score `json:"scores"`
	// Explained says, by axis, what a text check extracted and what it expected.
	Explained map[string]string `json:"explained"`
	Simulated bool              `json:"simulated"`
}

// Try plays every arm on the plan's tasting, and hands each cell to show.
// Cells that are lost or fail make it a [verdict.Hold].
func Try(ctx context.Context, path, out string, say func(string), show func(Cell)) error {
	p, err := plan.Load(path, out)
	if err != nil {
		return err
	}
	if a := p.Recorded(); a != nil {
		return fault.At(a.Spec.Place, "is recorded, so it cannot play three cases alone").Hint("check the spec with --dry-run, or look at results with masterwork compare")
	}
	for _, note := range p.Notes {
		say(note)
	}
	l, err := ledger.Read(p.Ledger)
	if err != nil {
		return err
	}
	t := &trial{plan: p, ledger: l, cast: cast.New(p, l, say), grid: p.Tasting()}
	defer t.cast.Close()
	for _, step := range []func() error{
		func() error { return t.cast.CheckSetpoints(ctx) }, t.cast.CheckSeals, t.cast.Ready,
		func() error { return t.cast.Open(ctx) }, func() error { return t.play(ctx, show) },
	} {
		if err == nil {
			err = step()
		}
	}
	if loss, ok := errors.AsType[*chat.Loss](err); ok {
		h := &verdict.Hold{Verdict: verdict.HeldAtCompleteness, Reason: loss.Cause, Next: "try again"}
		if loss.Way != "" {
			h.Next = loss.Way + ", then try again"
		}
		return h
	}
	return err
}

type trial struct {
	plan   *plan.Plan
	ledger *ledger.Ledger
	cast   *cast.Cast
	grid   plan.Grid
	judge  *judge.Judge
}

func (t *trial) play(ctx context.Context, show func(Cell)) (trouble error) {
	for _, task := range t.grid {
		for i, a := range t.plan.Arms {
			play, err := t.cast.Play(ctx, i, task)
			if loss, lost := errors.AsType[*chat.Loss](err); lost && !loss.Fatal {
				trouble = loss
			} else if err != nil {
				return err
			} else if play.Status == cell.Failed {
				trouble = &chat.Loss{Cause: play.String() + " failed: " + play.Reason, Way: "mend the arm"}
			} else if err := t.remember(); err != nil {
				return err
			}
			c := Cell{Play: play, Input: task.Scene.Setting.Told(play), Explained: map[string]string{}, Simulated: a.Traits().Simulated}
			if c.Scores, err = t.cast.Score(ctx, task.Scene, play); err != nil {
				return err
			}
			if err := t.label(ctx, task.Scene, &c); err != nil {
				return err
			}
			for _, s := range c.Scores {
				if explained := task.Scene.Explain(s.Axis, play); explained != "" && play.Status == cell.Done {
					c.Explained[s.Axis] = explained
				}
			}
			show(c)
		}
	}
	return trouble
}

// remember tells the ledger, once, before any result is shown.
func (t *trial) remember() error {
	known, _ := t.ledger.Tried("")
	if len(t.grid.Without(known)) == 0 {
		return nil
	}
	if err := t.plan.MakeRuns(); err != nil {
		return err
	}
	return t.ledger.Start(t.cast.Start(ledger.Try, t.plan.Spec.Name+"-try", t.grid))
}

// label shows what a model that judges makes of a cell. Nothing is stored.
func (t *trial) label(ctx context.Context, s *scene.Scene, c *Cell) (err error) {
	for _, r := range s.Rubrics {
		score := &c.Scores[slices.IndexFunc(c.Scores, func(score cell.Score) bool { return score.Axis == r.Axis.Name })]
		if !judge.Labelled(c.Play) {
			continue
		} else if t.plan.Judge.Human() {
			score.Why = "for a person to label"
			continue
		}
		if t.judge == nil {
			if t.judge, err = t.cast.OpenJudge(ctx); err != nil {
				return err
			}
		}
		answer, err := t.judge.Ask(ctx, cast.Blind(t.cast.Stored(), []string{c.Served}).Item(s, r, c.Play), 0)
		if err != nil {
			return err
		}
		if label, known := r.Find(answer.Label); known {
			score.Value = &label.Score
		}
		if score.Label, score.Why = answer.Label, answer.Reason; t.plan.PlainlySelfJudged() {
			c.Explained[r.Axis.Name] = "(self_judged) "
		}
	}
	return nil
}
