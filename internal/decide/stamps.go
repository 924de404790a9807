package decide

import (
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
)

// A stampList holds each stamp once, in the order in which it was added.
type stampList []string

func (l *stampList) add(name string, applies bool) {
	if applies {
		*l = stamp.Add(*l, name)
	}
}

func (l *stampList) count(name string, n int) { l.add(stamp.Count(name, n), n > 0) }

// Stamps are those that are true of the whole run. Without a board, they leave out what counts cells.
func Stamps(e *Evidence) []string {
	t := e.Terms
	stamps := append(stampList{}, t.Inherited...)
	stampArms(&stamps, t)
	stampScenes(&stamps, t)
	stampJudge(&stamps, e)
	stamps.add(stamp.Diagnostic, t.Diagnostic)
	stamps.add(stamp.Standing, t.Standing())
	stamps.add(stamp.PartialRef, t.Plan.PartialRef)
	stamps.add(stamp.Nonstandard, t.Nonstandard)
	if e.Board != nil {
		stampCells(&stamps, e)
	}
	stamps.count(stamp.CasesSeen, casesSeen(t))
	stamps.count(stamp.Tried, t.TriedCases)
	stamps.count(stamp.Extended, t.Units.AddedCases)

	allow := t.Exceptions()
	stamps.add(stamp.AllowMissing, allow.AllowMissing > 0)
	stamps.add(stamp.AllowNonstandard, allow.AllowNonstandard)
	stamps.add(stamp.AllowSelfJudged, allow.AllowSelfJudged)
	stamps.add(stamp.AllowSeen, allow.AllowSeen != "")
	stamps.add(stamp.AllowPartialRef, allow.AllowPartialRef)
	return stamps
}

func stampArms(stamps *stampList, t *admit.Terms) {
	for _, a := range t.Plan.Arms {
		stamps.add(stamp.Simulated, a.Traits().Simulated || t.Pieces[a.Name].Model == provider.SimulatedName)
		stamps.add(stamp.Unsandboxed, t.Gate != nil && a.Unsandboxed())
		stamps.add(stamp.SharedTools, slices.ContainsFunc(a.Servers, (*mcp.Server).SharesState))
	}
	for n, a := range t.Plan.Arms {
		stamps.add(stamp.Recorded, a.Traits().Recorded)
		if o := t.Origins[n]; o != nil {
			// This run counts its missing cells and its redraws itself, and another's audit was of other arms.
			inherited := o.Stamps
			for _, own := range []string{stamp.Missing, stamp.Redrawn, stamp.Audited} {
				inherited = stamp.Without(inherited, own)
			}
			*stamps = stamp.Add(*stamps, inherited...)
			stamps.add(stamp.Nonstandard, o.Unlike != "")
		}
	}
}

func stampScenes(stamps *stampList, t *admit.Terms) {
	for _, s := range t.Plan.Scenes {
		needs := s.Needs()
		stamps.add(stamp.Simulated, needs.User != nil && needs.User.Simulated())
		stamps.add(stamp.Unsandboxed, t.Gate != nil && slices.ContainsFunc(needs.Servers, (*mcp.Server).Unsandboxed))
		stamps.add(stamp.SharedTools, slices.ContainsFunc(needs.Servers, (*mcp.Server).SharesState))
	}
}

func stampJudge(stamps *stampList, e *Evidence) {
	t, judge := e.Terms, e.Terms.Plan.Judge
	if judge == nil {
		return
	}
	stamps.add(stamp.Simulated, judge.Model != nil && judge.Model.Simulated())
	stamps.add(stamp.SelfJudged, e.JudgeIsAnArm || e.Judging.Self || t.Plan.PlainLikeness() != "")
	stamps.add(stamp.UnqualifiedJudge, !t.JudgeQualified)
	stamps.add(stamp.Relabelled, t.Reopened || e.Judging.Replaced > 0 || e.AuditLabels.Replaced > 0)
	stamps.add(stamp.Nonstandard, len(e.Judging.Served) > 1)
}

func stampCells(stamps *stampList, e *Evidence) {
	b := e.Board
	for arm := range e.Terms.Plan.Arms {
		stamps.add(stamp.Nonstandard, board.Mixed(b, arm) != nil)
	}
	_, mixedUser := board.MixedUser(b)
	stamps.add(stamp.Nonstandard, mixedUser != nil)
	if e.started() {
		stamps.count(stamp.Missing, len(lackingScoreOrLabel(e))+b.Count(board.IsSpared))
	}
	stamps.count(stamp.Reused, countReused(e))
	stamps.count(stamp.Failed, b.Count(board.IsFailed)+b.Count(b.OnFailure.CheckTakesWorst))
	stamps.count(stamp.Retried, b.Count(func(c board.Cell) bool { return c.Retried }))
	stamps.count(stamp.Unembedded, b.Count(func(c board.Cell) bool { return c.Unembedded }))
	stamps.count(stamp.Truncated, b.Count(func(c board.Cell) bool { return c.Truncated }))
}

// casesSeen is every case if some recorded results may be older than the lock.
func casesSeen(t *admit.Terms) int {
	mayBeOlder := func(o *results.Origin) bool {
		if o == nil || t.Lock == nil {
			return false
		}
		// Without allow_seen, a person is asked about results that have no date.
		return t.StartedBeforeLock(o) || undated(o) && t.Exceptions().AllowSeen != ""
	}
	if slices.ContainsFunc(t.Origins, mayBeOlder) {
		return t.Grid.Count(t.Grid.Inputs())
	}
	return t.SeenCases
}

// withArmStamps adds to the run's stamps what is true of one arm alone.
func withArmStamps(e *Evidence, arm int, ofRun []string) []string {
	stamps := slices.Clone(ofRun)
	if look := e.Board.StoppedAt(arm); look > 0 {
		// A stored run that is read without its gate knows its looks from the journal.
		looks := max(e.Terms.Looks(), e.Header.Looks)
		stamps = append(stamps, stamp.OutOf(stamp.StoppedEarly, look, looks))
	} else if stop := e.Board.Stop(arm); stop != nil && stop.Units < stop.Planned {
		stamps = append(stamps, stamp.OutOf(stamp.StoppedEarly, stop.Units, stop.Planned))
	}
	if cells := chargeOf(e, arm); cells > 0 {
		stamps = append(stamps, stamp.Count(stamp.Redrawn, cells))
	}
	return stamps
}
