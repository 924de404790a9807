package runner

import (
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/verdict"
)

// The conditions under which a command takes a stage.

func always(*run) bool { return true }

func hasVerdict(r *run) bool { return r.terms.Final != nil }

// A run whose labels changed after its verdict plays no more cells.
func notReopened(r *run) bool { return !r.terms.Reopened }

func mayScoreCells(r *run) bool { return !hasVerdict(r) && notReopened(r) }

func hasNote(r *run) bool { return r.opt.RunNote != "" }

func isNew(r *run) bool { return !r.files.Started() }

func resumesPlay(r *run) bool { return isResumed(r) && needsArms(r) }

func isResumed(r *run) bool { return r.files.Started() && !r.terms.Reopened }

func mayAddCells(r *run) bool { return r.files.Begun() && !r.terms.Reopened }

// expectsCells is false for a run that waits only for labels, whose surroundings may be gone by now.
func expectsCells(r *run) bool {
	if r.terms.Final != nil || r.terms.Reopened {
		return false
	}
	end := r.ledger.LastEnd(r.files.Journal.ID())
	heldForLabels := end != nil && end.Record.Verdict == verdict.HeldForLabelling
	// A run that went on from that hold and was killed has cells that no setpoint has followed.
	return !heldForLabels || len(r.files.Journal.Unvouched()) > 0
}

func hasCallsToCome(r *run) bool { return r.forecast.Calls > 0 }

func hasCellsToPlay(r *run) bool { return len(r.playing.toPlay) > 0 }

func needsSetpoints(r *run) bool { return hasCellsToPlay(r) && !r.playing.setpointsPassed }

// needsArms is true once, when there is first something to play. A run with nothing left needs no key and no server.
func needsArms(r *run) bool {
	return r.playing.players == nil && (r.playing.needsCalls || r.command == trying)
}

func playsInTurn(r *run) bool { return admit.InTurn(r.terms) && r.playing.needsCalls }

func mayReplay(r *run) bool { return admit.MayReplay(r.terms) }

func opensReplayableArms(r *run) bool { return (needsArms(r) || needsJournal(r)) && mayReplay(r) }

// checksStoredPlays is true where the checks must run, and nothing has shown that they can.
func checksStoredPlays(r *run) bool { return hasCellsToPlay(r) && !r.playing.needsCalls }

func needsJournal(r *run) bool { return hasCellsToPlay(r) && !r.files.Begun() }

func hasLaterLook(r *run) bool {
	look := r.playing.look
	return look > 0 && look < r.terms.Looks() && len(r.board.Playing()) > 0 && !admit.StopsAtUnits(r.terms)
}

func isCarriedOn(r *run) bool { return r.terms.CarriedFrom != nil }

func hasStretchToSettle(r *run) bool { return r.playing.look > 0 && admit.StopsAtUnits(r.terms) }

// mayStopAtAnyUnit is false with a judge, whose labels come only once a stretch has been played.
func mayStopAtAnyUnit(r *run) bool {
	return hasStretchToSettle(r) && r.terms.Lock.Running && r.terms.Plan.Judge == nil
}

// needsWholeGrid is false when verify meets a run that was held, or that no gate decided.
func needsWholeGrid(r *run) bool {
	return r.command != verifying || r.terms.Gate != nil && endedWithVerdict(r)
}

func endedWithVerdict(r *run) bool { return !r.terms.Final.Record.Verdict.Held() }

// labelsAreUnchanged reports whether a run was reopened for new labels, and then got none.
func labelsAreUnchanged(r *run) bool {
	end := r.ledger.LastVerdict(r.files.Journal.ID())
	return r.terms.Reopened && end != nil && r.files.Journal.Matches(end.Mark)
}
