package runner

import (
	"context"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/decide"
)

// A command is one use of the stages. Commands are bits, so that a stage can name several.
type command int

const (
	running        command = 1 << iota // run, band's pilot, and each run that improve makes
	forecasting                        // run --dry-run, and improve before its first round
	trying                             // run --try
	verifying                          // verify
	rescoring                          // rescore
	reconsidering                      // label --relabel, after a verdict
	countingLabels                     // rescore --dry-run

	// admitting are the commands that ask whether a run may be played.
	admitting = running | forecasting
	// rereading are those whose cells were played earlier.
	rereading = verifying | rescoring | reconsidering | countingLabels
)

// A phase is a stretch of the stages.
type phase int

const (
	// beforeGrid calls no model.
	beforeGrid phase = iota
	// eachLook is taken again for as long as it ends with a look.
	eachLook
	afterGrid
)

// A stage is one step of a run. It ends the run by giving an error, which is usually a hold.
type stage struct {
	phase    phase
	commands command // that take it
	needed   func(*run) bool
	take     func(context.Context, *run) error
}

// stages is the one place where their order stands. Every command goes down it, and takes those that name it.
var stages = []stage{
	{beforeGrid, admitting | trying, hasNote, takeNote},
	{beforeGrid, running, isNew, takeCommit},
	{beforeGrid, admitting, always, admits((*admit.Check).Purpose)},
	{beforeGrid, admitting, always, admits((*admit.Check).Measurement)},
	{beforeGrid, admitting | rereading, always, admits((*admit.Check).Grid)},
	{beforeGrid, admitting | verifying, always, admits((*admit.Check).Frozen)},
	{beforeGrid, admitting, always, admits(admit.AddedCases)},
	{beforeGrid, admitting, always, admits((*admit.Check).EarlierEndings)},
	{beforeGrid, admitting, always, admits(admit.HasRunToContinue)},
	{beforeGrid, admitting | trying, mayScoreCells, admits(admit.FitCases)},
	{beforeGrid, admitting | trying, always, admits(admit.SpecAtRefs)},
	{beforeGrid, admitting, always, admits(admit.SameCommits)},
	{beforeGrid, admitting | verifying, always, admits((*admit.Check).Tried)},
	{beforeGrid, admitting | rereading, always, admits(admit.DrawUnits)},
	// A piece that changed by mistake is another arm, and must not be told that it needs a new gate.
	{beforeGrid, admitting | trying, always, admits((*admit.Check).Seals)},
	{beforeGrid, admitting, awaitsFirstVerdict, keepAuditedLabels},
	{beforeGrid, admitting, replacesBiasedJudge, decides(decide.NeverShownBiased)},
	{beforeGrid, admitting, always, admits((*admit.Check).Attempts)},
	{beforeGrid, admitting, always, admits(admit.NotDistilled)},
	{beforeGrid, admitting | rereading, always, admits((*admit.Check).Provenance)},
	{beforeGrid, admitting | verifying, always, admits((*admit.Check).Standard)},
	{beforeGrid, admitting, isCarriedOn, checkPricesOfVerdict},
	{beforeGrid, admitting, always, admits(admit.PricesAsBegun)},
	{beforeGrid, admitting, always, admits(admit.TimeoutAsBegun)},
	{beforeGrid, admitting, always, admits((*admit.Check).Judge)},
	{beforeGrid, admitting, isNewUnderLock, decides(decide.NeverShownBiased)},
	{beforeGrid, admitting | trying, always, admits(admit.Reuse)},
	{beforeGrid, admitting, always, findStored},
	{beforeGrid, admitting, always, checkBudget},
	{beforeGrid, forecasting | trying, expectsCells, checkSetpoints},
	{beforeGrid, running, expectsCells, checkAndRecordSetpoints},
	{beforeGrid, admitting, hasVerdict, checkPrices},
	{beforeGrid, admitting, hasOlderScores, warnOfCorrections},
	{beforeGrid, admitting, hasVerdict, repeatVerdict},
	{beforeGrid, running, isCarriedOn, carryOn},
	{beforeGrid, running, isResumed, notePrices},
	{beforeGrid, admitting, replacesBiasedJudge, voidLooks},
	{beforeGrid, admitting | rereading, always, layBoard},
	{beforeGrid, forecasting, always, forecastCalls},
	{beforeGrid, forecasting, hasCallsToCome, checkMachine},
	{beforeGrid, countingLabels, always, forecastLabels},
	{beforeGrid, running, always, openPurse},

	{eachLook, running | rescoring, notReopened, findCellsDue},
	{eachLook, running, resumesPlay, compareWithCommit},
	{eachLook, running, needsSetpoints, checkAndRecordSetpoints},
	{eachLook, running, isResumed, enterInLedger},
	{eachLook, running | trying, needsArms, checkMachine},
	{eachLook, running | trying, needsArms, trySandboxes},
	{eachLook, running, needsArms, checkEndpoints},
	{eachLook, running, needsArms, identifyJudge},
	{eachLook, running | trying, needsArms, holdCeremonies},
	{eachLook, running, opensReplayableArms, keepUnlisted},
	{eachLook, running | trying, needsArms, openArms},
	{eachLook, running, playsInTurn, beginTurn},
	{eachLook, running, checksStoredPlays, checkScenes},
	{eachLook, running, needsJournal, beginJournal},
	{eachLook, running, mayAddCells, markLatest},
	{eachLook, running, mayAddCells, keepTag},
	{eachLook, running, mayAddCells, notePolicy},
	{eachLook, running | rescoring, always, scoreStoredCells},
	{eachLook, running, hasCellsToPlay, playCells},
	{eachLook, trying, always, tryCells},
	{eachLook, verifying, always, verifyCells},
	{eachLook, running, always, trustProducedResults},
	// What lies beyond a stop counts for nothing, so the stop comes before any hold for a missing cell.
	{eachLook, running, mayStopAtAnyUnit, takeStops},
	{eachLook, running | verifying, needsWholeGrid, decides(decide.Complete)},
	{eachLook, running | rescoring, always, labelCells},
	{eachLook, reconsidering, always, followLabels},
	{eachLook, running | verifying, needsWholeGrid, decides(decide.Labelled)},
	{eachLook, running | verifying, needsWholeGrid, decides(decide.SameModels)},
	{eachLook, running | verifying | rescoring, needsWholeGrid, decides(decide.InRange)},
	{eachLook, running, hasLaterLook, takeLook},
	{eachLook, running, hasStretchToSettle, settleStretch},

	{afterGrid, running | verifying, needsWholeGrid, decides(decide.Meaningful)},
	{afterGrid, running | verifying, isAudited, compareLabels},
	{afterGrid, verifying, wasHeldByAudit, verifyAudits},
	{afterGrid, running | verifying, auditMayHold, checkBias},
	{afterGrid, running, mayHaveBeenAudited, checkEarlierAudits},
	{afterGrid, running, auditMayHold, askPeople},
	{afterGrid, running | verifying, auditMayHold, decides(decide.Audited)},
	{afterGrid, running, mayReplay, closeUnlisted},
	{afterGrid, running, labelsAreUnchanged, keepVerdict},
	{afterGrid, running | rescoring | reconsidering, always, reachVerdict},
	{afterGrid, verifying, endedWithVerdict, verifyVerdict},
}

// takeStages takes the run down the table, until a stage gives an error.
func (r *run) takeStages(ctx context.Context) error {
	if _, err := r.takePhase(ctx, beforeGrid); err != nil {
		return err
	}
	// No cell beyond a look starts before that look is in the journal.
	for again := true; again; {
		tookLook, err := r.takePhase(ctx, eachLook)
		if err != nil {
			return err
		}
		again = tookLook
	}
	_, err := r.takePhase(ctx, afterGrid)
	return err
}

// takePhase ends [eachLook] as soon as it takes a look, since the board must follow that first.
func (r *run) takePhase(ctx context.Context, p phase) (tookLook bool, err error) {
	looks := len(r.files.Journal.Looks)
	for _, s := range stages {
		if s.phase != p || s.commands&r.command == 0 || !s.needed(r) {
			continue
		}
		if err := s.take(ctx, r); err != nil {
			return false, err
		}
		if p == eachLook && len(r.files.Journal.Looks) > looks {
			return true, nil
		}
	}
	return false, nil
}
