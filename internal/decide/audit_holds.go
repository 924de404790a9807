package decide

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Audited holds a run until people have given every label of its audits. allow_missing does not cover those,
// or the ones that tell against the judge could be left out. It names no cell, since that would unblind a labeller.
func Audited(e *Evidence) error {
	due, all, err := AuditLabelsDue(e)
	if err != nil || len(due) == 0 {
		return err
	}
	return hold.Because(verdict.HeldForLabelling, "the audit of the judge lacks %d of its %s, from a person",
		len(due), text.Count(all, "label")).
		Next(wayToLabel(e))
}

func wayToLabel(e *Evidence) string {
	return text.Command("label", e.Folder) + "\nor add --export FILE.csv, for a spreadsheet. " +
		"Then run the same command again. Until then, a labeller should not look in that folder"
}

// Unbiased holds a run whose judge is shown to favour a candidate.
func Unbiased(e *Evidence) error {
	var findings []string
	for _, a := range e.Audits {
		if a.FavoursCandidate {
			findings = append(findings, describeBias(a))
		}
	}
	if len(findings) == 0 {
		return nil
	}
	return hold.Because(verdict.HeldAtMeasurement, "the judge favours a candidate more than people do\n%s",
		strings.Join(findings, "\n")).
		Next(waysPastBias(e))
}

// NeverShownBiased holds a run whose judge an earlier audit has shown to favour one of its candidates.
// Otherwise the judge could label again, or the run start again with a smaller audit, until it passed.
func NeverShownBiased(e *Evidence) error {
	for _, end := range e.Endings {
		for _, a := range end.Record.Audits {
			if a.FavoursCandidate && isSameJudge(e, end.Record) && isOfSameArms(e, end, a) {
				return hold.Because(verdict.HeldAtMeasurement,
					"an earlier audit of this judge still stands, from %s on %s\n%s",
					end.Record.Run, end.Record.Date.Format(time.DateOnly), describeBias(a)).
					Next(waysPastBias(e))
			}
		}
	}
	return nil
}

// isOfSameArms reports whether an ending's audit is of this run, or of two of its arms under the same lock.
func isOfSameArms(e *Evidence, end *ledger.End, a results.Audit) bool {
	p, then := e.Terms.Plan, end.Record.Hashes
	if e.started() && end.Journal == e.Header.ID {
		return true
	}
	isSame := func(arm int, name string) bool {
		// An opaque arm may have changed unseen.
		return p.Arms[arm].Hash == then["arms."+name] && !p.Arms[arm].Traits().Opaque
	}
	if e.Terms.Lock == nil || then["lock"] != e.Terms.Lock.ID || !isSame(0, p.Arms[0].Name) {
		return false
	}
	for arm := 1; arm < len(p.Arms); arm++ {
		if isSame(arm, a.Arm) {
			return true
		}
	}
	return false
}

// isSameJudge goes by the model, since other params would only draw its labels again.
func isSameJudge(e *Evidence, then *results.Record) bool {
	isShared := func(hash string) bool { return then.Judge != nil && slices.Contains(then.Judge.Identity, hash) }
	return then.Hashes["judge"] == e.Terms.Plan.Judge.Hash || slices.ContainsFunc(judgeIdentity(e), isShared)
}

// judgeIdentity is empty for people, and for a stored run's judge.
func judgeIdentity(e *Evidence) []string {
	model := e.Terms.Plan.Judge.Model
	if model == nil {
		return nil
	}
	return provider.IdentityHashes(model, e.Judging.Served)
}

// earlierBiases warns of each audit for which these arms were held, so that a verdict shows how many judges it took.
func earlierBiases(e *Evidence) (found []string) {
	for _, end := range e.Endings {
		for _, a := range end.Record.Audits {
			if a.FavoursCandidate && end.Record.Verdict.Held() && isOfSameArms(e, end, a) {
				found = text.AppendNew(found, "an earlier judge was shown to favour "+describeBias(a))
			}
		}
	}
	return found
}

// voidedTurns warns of each candidate of first_of whose turn came only under a biased judge.
func voidedTurns(e *Evidence) (found []string) {
	for _, arm := range e.Board.Turns {
		name := e.Terms.Plan.Arms[arm].Name
		if !board.HasBegun(e.Board, arm) && board.HasCells(e.Board, arm) {
			found = append(found, name+" played only under an earlier judge; its attempt stays spent")
		}
	}
	return found
}

// KeepsAuditedLabels holds a run whose labels would be replaced while they are audited. It has all its scores by
// then, and rescore shows them, so they could be drawn again until they passed.
func KeepsAuditedLabels(e *Evidence, relabel bool) error {
	audit, judge := e.AuditLabels, e.Terms.Plan.Judge.Hash
	if audit.Biased != "" || audit.Judge == "" || audit.Judge == judge && !relabel {
		return nil
	}
	way := "leave out --relabel"
	if audit.Judge != judge {
		way = "put the judge back in the spec as it was, without --relabel"
	}
	return hold.Because(verdict.HeldForLabelling,
		"the judge's labels are being audited, and can be replaced only if the audit shows a bias").
		Next(way + ", and finish the audit: " + wayToLabel(e))
}

func describeBias(a results.Audit) string {
	axis := a.Axis
	if a.Test != "" {
		axis += " under " + string(a.Test)
	}
	return fmt.Sprintf("%s, on %s: by %s [%s, %s] in %s; they agree on %d of %s",
		a.Arm, axis, text.Number(a.Bias), text.Number(a.Low), text.Number(a.High),
		text.Count(a.Units, "unit"), a.Agreed, text.Count(a.Labels, "label"))
}

// waysPastBias keep the run's cells, and so its attempt.
func waysPastBias(e *Evidence) string {
	t := e.Terms
	if t.CarriedFrom != nil {
		// To replace a label after a verdict would make the run DIAGNOSTIC.
		return "keep to the run's earlier verdict, whose labels are final; " +
			`or name another model as judge, or judge: "human". ` + waysOn(e).AfterTestChange()
	}
	if !e.started() {
		return "go back to that run, with the spec as it was, and follow its next step" +
			"\n" + `or name another model as judge, or judge: "human". The lock holds the judge, ` +
			"so a person must set allow_nonstandard: true in the spec"
	}
	ways := "name another model as judge (people's labels are kept for its audit): " + admit.RelabelStep(t)
	if peopleMayJudge(t) {
		ways = `have people label every unit: set judge: "human" in the spec, and run the same command again` +
			"\nor " + ways
	}
	if t.Lock == nil {
		return ways
	}
	ways += "\nthat spends no attempt"
	if !t.Exceptions().AllowNonstandard {
		ways += ", but the lock names the judge, so a person must set allow_nonstandard: true in the spec"
	}
	if admit.InTurn(t) {
		ways += "\na candidate whose turn then comes spends its own attempt"
	}
	return ways
}

// peopleMayJudge is false where judge: "human" is refused: under first_of, and in a search that develops on a rubric.
func peopleMayJudge(t *admit.Terms) bool {
	isRubric := func(a specs.Axis) bool { return a.Check == "rubric" }
	hasRubric := func(s specs.Scene) bool { return slices.ContainsFunc(s.Axes, isRubric) }
	search := t.Plan.Spec.Improve
	return !admit.InTurn(t) && (search == nil || !slices.ContainsFunc(search.Develop, hasRubric))
}
