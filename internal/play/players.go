package play

import (
	"context"
	"errors"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/interrupt"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/scene"
)

// forCell wraps an arm's own player to play one cell on this machine.
// The visit is closed once that cell is scored, since a check may look at its workdir.
func (h *Host) forCell(a *arm.Arm, player cell.Player) (_ cell.Player, closeVisit func()) {
	if !a.Traits().Instant {
		player = timed{player, h.plan.Spec.Timeout}
	}
	setting := &inSetting{Player: player, host: h, arm: a}
	return withStatus{setting}, setting.close
}

// timed fails a cell that takes too long.
type timed struct {
	cell.Player
	timeout time.Duration
}

func (t timed) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	limited, cancel := limit.WithTimeout(ctx, t.timeout)
	defer cancel()
	play, err := t.Player.Play(limited, job)
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return play, err
	}
	play.Status = cell.Failed
	play.Reason = "timed out after " + t.timeout.String()
	play.Seconds = limited.Used().Seconds()
	return play, nil
}

// inSetting plays one cell in its scene's setting, such as a fresh workdir.
type inSetting struct {
	cell.Player
	host  *Host
	arm   *arm.Arm
	visit scene.Visit // nil until the cell is played
}

func (s *inSetting) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	env := s.host.SceneEnv()
	env.Arm = s.arm
	env.User = s.host.users.of(job.Scene)
	visit, err := s.host.scenes[job.Scene].Enter(ctx, job, env)
	if err != nil {
		return cell.Play{Key: job.Key}, chat.BeforeArm(err)
	}
	s.visit = visit
	return visit.Leave(s.Player.Play(ctx, visit.Job()))
}

func (s *inSetting) close() {
	if s.visit != nil {
		s.visit.Close()
	}
}

// withStatus makes a play's status agree with its error. A lost cell comes with
// its [chat.Loss], and a failed one may come with the error that broke its world.
// After any other error there is no play to keep, and it has no status.
type withStatus struct{ cell.Player }

func (w withStatus) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	play, err := w.Player.Play(ctx, job)
	if loss, lost := errors.AsType[*chat.Loss](err); lost {
		play.Status = cell.Lost
		play.Reason = loss.Cause
	} else if err != nil && play.Status != cell.Failed {
		play.Status = ""
	}
	return play, err
}

// errNotStarted is that of a cell which a first Ctrl-C kept from starting.
var errNotStarted = errors.New("the run is stopping")

// budgeted starts a cell only when the budget has room for it, and charges what it took.
type budgeted struct {
	cell.Player
	purse *budget.Purse
}

func (b budgeted) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	size := len(job.Input) + job.Images.Count*cell.ImageSize
	for _, m := range job.History {
		size += len(m.Content)
	}
	room, err := b.purse.Reserve(budget.Arm(job.Arm), size)
	if err != nil {
		return cell.Play{Key: job.Key}, chat.BeforeArm(err)
	}
	if interrupt.Asked(ctx) {
		// The request came while this cell waited for room.
		room.Pay(chat.Usage{}, false)
		return cell.Play{Key: job.Key}, errNotStarted
	}
	job.Allow, job.Left = room.Allow, room.Left()
	play, err := b.Player.Play(ctx, job)
	if user := cell.UserOf(&play); user != nil {
		room.PayUser(user)
	}
	room.Pay(play.Usage, play.Status == cell.Done)
	return play, err
}
