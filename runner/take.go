package runner

import (
	"cmp"
	"context"
	"errors"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/play"
)

// What the stages do. Each hands the run's values to the package whose job it is.

// admits makes a stage of one of the checks that settle the terms.
func admits(check func(*admit.Check) error) func(context.Context, *run) error {
	return func(_ context.Context, r *run) error {
		err := check(r.check)
		r.terms = r.check.Terms()
		return err
	}
}

// decides makes a stage of one of the checks on the board.
func decides(check func(*decide.Evidence) error) func(context.Context, *run) error {
	return func(_ context.Context, r *run) error { return check(r.evidence()) }
}

func findStored(_ context.Context, r *run) error {
	r.playing.reuser = play.NewReuser(r.terms, r.command == running, r.opt.Note)
	return nil
}

func checkBudget(_ context.Context, r *run) error { return r.check.Budget(r.stored) }

func checkMachine(_ context.Context, r *run) error { return r.host.Ready() }

func trySandboxes(ctx context.Context, r *run) error { return play.TrySandboxes(ctx, r.host, r.terms) }

func checkScenes(ctx context.Context, r *run) error {
	if err := r.terms.Plan.ScenesReady(); err != nil {
		return err
	}
	return trySandboxes(ctx, r)
}

func checkSetpoints(ctx context.Context, r *run) error { return r.host.CheckSetpoints(ctx) }

func checkAndRecordSetpoints(ctx context.Context, r *run) error {
	err := r.host.RecordSetpoints(ctx, r.terms, r.files.Journal)
	r.playing.setpointsPassed = err == nil
	if _, doubted := errors.AsType[play.Doubted](err); doubted {
		return cmp.Or(layBoard(ctx, r), err)
	}
	return err
}

// errRepeated ends the stages of a run whose record is one that the ledger already has.
var errRepeated = errors.New("the run has its verdict")

func checkPrices(_ context.Context, r *run) error {
	return admit.SamePrices(r.terms.Final.Record, r.terms.Plan, r.terms.Dir, r.opt.Note)
}

func notePrices(_ context.Context, r *run) error { return play.NotePrices(r.terms, r.files.Journal) }

func notePolicy(_ context.Context, r *run) error { return r.grid().NotePolicy() }

func repeatVerdict(_ context.Context, r *run) error {
	r.record = r.terms.Final.Record
	warnOfUnkeptNote(r)
	return errRepeated
}

func layBoard(_ context.Context, r *run) (err error) {
	r.board, err = r.check.Board()
	if err != nil || !r.files.Started() {
		return err
	}
	r.board.SetLateOnFailure(r.files.Journal.Policy.Late)
	if r.command == running && isResumed(r) {
		// This comes before any ending can be stored, since that says which version's checks gave the scores.
		return r.grid().Correct()
	}
	return nil
}

func openPurse(_ context.Context, r *run) (err error) {
	p := r.terms.Plan
	r.playing.purse, err = budget.Open(p, r.board, budget.Of(p, r.files.Journal))
	return err
}

func findCellsDue(_ context.Context, r *run) error {
	r.playing.look = admit.Follow(r.terms, r.board, r.files.Journal)
	r.playing.toPlay, r.playing.toScore = r.board.Todo()
	if r.command == running {
		r.playing.needsCalls = r.playing.reuser.NeedsArms(r.terms, r.board, r.playing.toPlay)
	}
	return nil
}

// enterInLedger is for a run whose start the ledger has lost to a change of branch.
func enterInLedger(_ context.Context, r *run) error {
	if err := play.Start(r.terms, r.files); err != nil {
		return err
	}
	return r.grid().SpendTurns()
}

// checkEndpoints keeps a gated run from spending attempts while one of its servers is down.
func checkEndpoints(ctx context.Context, r *run) error {
	if r.terms.Gate == nil || r.files.Started() {
		return nil
	}
	return r.host.Reachable(ctx)
}

func identifyJudge(ctx context.Context, r *run) error {
	if r.terms.Plan.Judge == nil {
		return nil
	}
	labelling := &r.playing.labelling
	if labelling.Likeness == "" {
		labelling.Likeness = r.host.JudgeLikeness(ctx)
	}
	return r.grid().Impartial(labelling)
}

func holdCeremonies(ctx context.Context, r *run) (err error) {
	if err := r.host.HoldCeremonies(ctx, r.ledger); err != nil {
		return err
	}
	r.terms, err = r.terms.WithSeals(r.ledger)
	return err
}

func openArms(ctx context.Context, r *run) (err error) {
	r.playing.players, err = r.host.Open(ctx, r.terms.Plan.Arms, r.board, r.files.Started())
	r.terms = r.terms.WithProduced(r.playing.players, r.files.Journal.Header)
	if _, shown := errors.AsType[arm.Shown](err); shown {
		// A benchmark that failed and left results has had its try.
		return cmp.Or(play.Start(r.terms, r.files), err)
	}
	return err
}

// beginTurn opens the candidate whose turn has come, if it has an attempt to spend.
func beginTurn(ctx context.Context, r *run) error {
	if err := admit.AttemptForTurn(r.terms, r.board, r.ledger, r.files.Journal.ID()); err != nil {
		return err
	}
	return openArms(ctx, r)
}

func beginJournal(_ context.Context, r *run) error {
	outline := decide.Outline(r.evidence(), r.board.Planned())
	r.files.Tag.PutInOutline(outline)
	return r.grid().Begin(outline)
}

func scoreStoredCells(ctx context.Context, r *run) error {
	return r.grid().Score(ctx, r.playing.toScore)
}

// playCells checks the setpoints however the cells end, since those that were played are kept.
func playCells(ctx context.Context, r *run) error {
	grid := r.grid()
	if mayStopAtAnyUnit(r) {
		grid.Watch = play.NewWatch(r.evidence())
	}
	err := grid.Play(ctx, r.playing.players, r.playing.toPlay, func(done, total int) {
		if r.opt.Spending != nil {
			r.opt.Spending(r.files.Journal.Spent())
		}
		r.opt.Progress(done, total)
	})
	if ctx.Err() != nil {
		return err
	}
	return cmp.Or(checkAndRecordSetpoints(ctx, r), err)
}

func trustProducedResults(_ context.Context, r *run) error { return r.terms.Trusted() }

func labelCells(ctx context.Context, r *run) error { return r.grid().Label(ctx, &r.playing.labelling) }

func followLabels(_ context.Context, r *run) error { return r.grid().FollowLabels() }

func takeLook(_ context.Context, r *run) error {
	look, err := decide.Look(r.evidence(), r.playing.look)
	if err != nil {
		return err
	}
	look.PastStop = board.PastLook(r.board, look)
	return r.files.Journal.AddLook(look)
}

func keepVerdict(_ context.Context, r *run) error {
	r.opt.Note("the judge gave no label, so none was replaced")
	r.record = r.ledger.LastVerdict(r.files.Journal.ID()).Record
	warnOfUnkeptNote(r)
	return errRepeated
}

func reachVerdict(_ context.Context, r *run) (err error) {
	r.host.Close()
	// Another run may have started under the lock while this one played.
	if err := r.ledger.Refresh(); err != nil {
		return err
	}
	r.record, err = decide.Record(r.evidence())
	return err
}
