package harness

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/workdir"
)

// Around wraps an arm's player, so that the checkers know of each cell, and false_done is counted.
func (c *Checkers) Around(player cell.Player) cell.Player {
	if c.all() == nil {
		return player
	}
	return checkedPlayer{player, c}
}

type checkedPlayer struct {
	player cell.Player
	*Checkers
}

func (p checkedPlayer) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	state := &checkState{inCell: true, workdir: job.Dir}
	if p.done != nil && job.Dir != "" {
		var err error
		state.baseline, err = p.baselineOf(ctx, job)
		if err != nil {
			return cell.Play{Key: job.Key}, err
		}
		defer state.baseline.Discard()
	}
	if enter := job.Enter; enter != nil {
		job.Enter = func(ctx context.Context) (cell.Visit, error) {
			visit, err := enter(ctx)
			return watchedVisit{visit, state}, err
		}
	}
	play, err := p.player.Play(context.WithValue(ctx, checkStateKey{}, state), job)
	if edited := p.unchanged(); edited != nil {
		return play, edited
	}
	if err != nil || play.Status != cell.Done || play.Overflowed {
		return play, err
	}
	if play.Through == nil { // a program's seconds have that time in them already
		play.Seconds += time.Duration(state.spent.Load()).Seconds()
	}
	if p.lint != nil {
		if m := lintMisfit(p.linted, state.offered); m != nil {
			play.Note(len(play.Events), chat.Aside{Part: lintPart, Warning: m.warning()})
		}
	}
	if p.done != nil {
		err = p.countFalseDone(ctx, state, &play)
	}
	return play, chat.AfterAnswer(err)
}

// baselineOf keeps the workdir as it is before the arm begins.
func (p checkedPlayer) baselineOf(ctx context.Context, job cell.Job) (*workdir.Baseline, error) {
	defer limit.Pause(ctx)()
	guarded := job.Guarded
	if job.Editable == nil {
		guarded = slices.Concat(guarded, proc.ScriptIn(job.Dir, p.done.program.Anywhere))
	}
	baseline, err := workdir.NewBaseline(job.Dir, job.Editable, guarded)
	if err != nil {
		cause := "the workdir could not be copied for done_check: " + err.Error()
		way := "free some space in " + os.TempDir() + ", or fix the folder"
		return nil, &chat.Loss{Cause: cause, Way: way, Fatal: true, Free: true}
	}
	return baseline, nil
}

// countFalseDone checks the work as the cell left it, however that ended.
// Otherwise an arm would score best by never ending with text.
func (p checkedPlayer) countFalseDone(ctx context.Context, state *checkState, play *cell.Play) error {
	log := func(aside chat.Aside) { play.Note(len(play.Events), aside) }
	f, err := checkWork(ctx, p.done, state, play.Events, play.Text, log)
	if errors.Is(err, workdir.ErrNotKept) {
		return nil // the cell has no score, and its warning says why
	}
	if err != nil {
		return err
	}
	play.FalseDone = new(int(state.sentBack.Load()))
	if !f.red() {
		log(chat.Aside{Part: doneCheckPart, Text: "green at the end"})
		return nil
	}
	// Tries that were not used count as red. Otherwise an arm would gain by ending where it cannot be sent back.
	play.FalseDone = new(max(*play.FalseDone, p.tries) + 1)
	log(chat.Aside{Part: doneCheckPart, Text: "red at the end:\n" + f.String()})
	if p.tries > 0 && play.Through != nil && !state.sawEnding.Load() {
		const unseen = "the agent was not sent back: " +
			"no turn of text ended a conversation that had tools and held the case's input"
		log(chat.Aside{Part: doneCheckPart, Warning: unseen})
	}
	return nil
}

// A watchedVisit starts the count afresh when a user or a world answers the arm's text, or gives it a new task.
// That text was no ending, and an arm must not score better for saying less.
type watchedVisit struct {
	cell.Visit
	state *checkState
}

func (v watchedVisit) Take(ctx context.Context, turn []cell.Event) ([]cell.Event, cell.Ending, error) {
	answer, ending, err := v.Visit.Take(ctx, turn)
	if ending == "" && slices.ContainsFunc(answer, func(e cell.Event) bool { return e.Role == chat.User }) {
		v.state.sentBack.Store(0)
	}
	return answer, ending, err
}
