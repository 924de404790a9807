// Package conclude takes a run from the outcomes of its rules to its verdict,
// and puts that into words that claim no more than was shown.
package conclude

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Gated sets a record's verdict, reason and next step from its rules.
// dir is the run's folder as the user would type it.
func Gated(rec *results.Record, dir string) {
	var arms []string
	rows := map[string][]results.Row{}
	for _, r := range rec.Rules {
		if rows[r.Arm] == nil {
			arms = append(arms, r.Arm)
		}
		rows[r.Arm] = append(rows[r.Arm], r)
	}
	var verdicts []verdict.Verdict
	var reasons []string
	for _, arm := range arms {
		var outcomes []verdict.Verdict
		for _, r := range rows[arm] {
			outcomes = append(outcomes, r.Outcome)
		}
		v := verdict.Worst(outcomes)
		verdicts = append(verdicts, v)
		if where := stopped(rec, arm, v); where != "" {
			reasons = append(reasons, arm+": "+where)
		}
		for _, r := range rows[arm] {
			if r.Outcome == v || r.Test == verdict.Slices && r.Outcome == verdict.Accepted {
				reasons = append(reasons, Sentence(rec, r))
			}
		}
		if slices.Contains(rec.KeptByRedraws, arm) {
			reasons = append(reasons, arm+": it would be accepted but for its redrawn cells. "+
				"Those cells count as absent, since their first outcomes are not known")
		}
	}
	for i, r := range rec.Rules {
		rec.Rules[i].ArmVerdict = verdicts[slices.Index(arms, r.Arm)]
	}
	rec.Chosen = ""
	if one := chosen(rec); one != nil {
		rec.Chosen = one.Arm
	}
	rec.Reason = strings.Join(append(reasons, Choosing(rec)...), "\n")
	rec.Verdict = verdict.Best(verdicts)
	if slices.Contains(rec.Stamps, stamp.Standing) {
		rec.Verdict = verdict.Worst(verdicts) // it guards every change, and chooses among none
	}
	rec.Next = next(rec, dir, len(arms) > 1) + wayToRest(rec)
	Stamp(rec)
}

// Stamp puts the run, its verdict and its choice on every row, and every row's stamps on
// the run. A record with no rows gets the one that a held run has.
func Stamp(rec *results.Record) {
	if len(rec.Rules) == 0 {
		rec.Rules = []results.Row{{Stamps: slices.Clone(rec.Stamps)}}
	}
	for _, rows := range [][]results.Row{rec.Rules, rec.Ungated} {
		for i := range rows {
			rows[i].Run, rows[i].Verdict = rec.Run, rec.Verdict
			rows[i].Chosen = rec.Chosen
		}
	}
	for _, r := range rec.Rules {
		for _, s := range r.Stamps {
			// Without a rule, typical qualifies that one axis and no verdict.
			if r.Rule != "" || s != stamp.Typical {
				rec.Stamps = stamp.Add(rec.Stamps, s)
			}
		}
	}
}

// Sentence is the line that a row has in a record's reason, if it has one.
func Sentence(rec *results.Record, r results.Row) string {
	who := fmt.Sprintf("%s, rule %s: ", r.Arm, r.Rule)
	answers := func(s results.Signature) bool { return s.Arm == r.Arm && s.Rule == r.Rule }
	i := slices.IndexFunc(rec.Signatures, answers)
	switch {
	case i >= 0 && rec.Signatures[i].Refused:
		return fmt.Sprintf("%s%s refused to sign: %s", who, rec.Signatures[i].By, rec.Signatures[i].Reason)
	case i >= 0 && r.Axis == "":
		return fmt.Sprintf("%ssigned by %s: %s", who, rec.Signatures[i].By, rec.Signatures[i].Reason)
	case r.Test == verdict.Slices && r.Axis == "":
		return who + unharmed(rec, r)
	case isInDoubt(r):
		return who + "it would be shown worse on " + r.Axis + " where " + r.Where +
			", if the absent or redrawn cells there counted against it"
	case r.Outcome == verdict.NeedsSignature:
		return who + "a person must answer: " + r.Question
	case slices.Contains(r.Stamps, stamp.Unchanged) && slices.Contains(r.Stamps, stamp.PartialRef):
		return who + "it matches the incumbent in everything that git has, so it passes " + RowAsks(r) +
			" unplayed; the rest was not compared"
	case slices.Contains(r.Stamps, stamp.Unchanged):
		return who + "it is the same as the incumbent, so it passes " + RowAsks(r) + " unplayed"
	}
	measured := r.Axis
	if slices.Contains(r.Stamps, stamp.Typical) {
		measured = fmt.Sprintf("%s in the typical unit (totals: %s against %s)",
			r.Axis, Value(r.CandidateTotal), Value(r.IncumbentTotal))
	}
	numbers := fmt.Sprintf("%s measured %s, shown to lie in %s", measured, Estimate(r), Interval(r))
	if stop := rec.StopOf(r.Arm); stop != nil && stop.Futile && r.Outcome == verdict.Unresolved {
		if !rec.Running {
			numbers = fmt.Sprintf("%s measured %s", measured, Estimate(r))
		}
		return who + numbers + ", which does not settle " + RowAsks(r)
	}
	switch r.Outcome {
	case verdict.Accepted:
		if r.Worse {
			return who + "worse, but within the margin: " + numbers
		}
		return who + numbers + ", which passes " + RowAsks(r)
	case verdict.Rejected:
		return who + rejection(r) + ": " + numbers
	default:
		if r.Look < r.Looks {
			who += fmt.Sprintf("stopped at look %d of %d, as it was unlikely to pass. ", r.Look, r.Looks)
		}
		units := text.Count(r.Units, "unit")
		unsettled := fmt.Sprintf("%s%s could not settle %s: %s.", who, units, RowAsks(r), numbers)
		if slices.Contains(rec.KeptByRedraws, r.Arm) {
			// What it needs is a run without faults, and not a larger one.
			return unsettled
		}
		return unsettled + " " + Settling(rec, r)
	}
}

func rejection(r results.Row) string {
	switch {
	case !r.Test.Paired():
		return "it fails " + RowAsks(r)
	case r.Test == verdict.HoldsWithin:
		return "worse than the incumbent, by more than " + RowAsks(r) + " allows"
	case r.Worse && r.Where != "":
		return "worse than the incumbent where " + r.Where
	case r.Worse:
		return "worse than the incumbent"
	}
	return "not better by enough for " + RowAsks(r)
}

// Settling says how many units would settle an unresolved row.
func Settling(rec *results.Record, r results.Row) string {
	s := "No grid of a practical size would settle it"
	needed := fmt.Sprintf("%d units", r.Needed)
	if r.Where != "" {
		needed += " of that slice"
	}
	if r.Needed > 0 && rec.Running {
		return fmt.Sprintf("About %s in all may settle it, one way or the other.", needed)
	}
	if r.Needed > 0 {
		s = fmt.Sprintf("A fresh run of about %s would probably settle it, one way or the other", needed)
	}
	if r.NeededIfUnchanged > 0 {
		s += fmt.Sprintf(" (%d, if the arms are equally good)", r.NeededIfUnchanged)
	}
	return s + "."
}

// Attributed refuses what a person did not put their name to, such as a next step pasted as it was printed.
func Attributed(what, by, reason string) error {
	if by == "" || reason == "" || by == "NAME" || reason == "TEXT" {
		return fault.New("%s needs a name and a reason", what).
			Hint("give --by and --reason, with your own in place of NAME and TEXT")
	}
	return nil
}

func next(rec *results.Record, dir string, several bool) string {
	var signing, accepted []string
	for _, r := range rec.Rules {
		if r.ArmVerdict == verdict.Accepted {
			accepted = append(accepted, r.Arm)
		}
		if r.ArmVerdict == verdict.NeedsSignature && r.Outcome == verdict.NeedsSignature {
			args := []string{"sign", dir, "--rule", r.Rule, "--by", "NAME", "--reason", "TEXT"}
			if several {
				args = append(args, "--arm", r.Arm)
			}
			signing = append(signing, text.Command(args...))
		}
	}
	switch {
	case rec.Verdict == verdict.NeedsSignature:
		return "a person answers, with their own name and reason:\n" + strings.Join(signing, "\n")
	case rec.Verdict == verdict.Unresolved && rec.KeptByRedraws != nil:
		return "keep the incumbent for now, and fix what caused the redraws" + causes(rec) + "\n" + testAgain(rec, dir)
	case rec.Verdict == verdict.Unresolved && slices.ContainsFunc(rec.Rules, keptByDoubt):
		return "keep the incumbent for now, and fix what left that slice's cells absent or redrawn" + causes(rec) +
			"\n" + testAgain(rec, dir)
	case rec.Verdict == verdict.Unresolved && slices.Contains(rec.Stamps, stamp.Standing):
		return "the change was not shown to be harmless. Add cases to the scenes, which a standing gate allows, " +
			"or make the change smaller; do not rerun it in the hope of a luckier result"
	case rec.Verdict == verdict.Unresolved && rec.Running:
		return "keep the incumbent for now; or continue within the same attempt, with masterwork extend"
	case rec.Verdict == verdict.Unresolved:
		return "keep the incumbent, or test again under a new gate on that many fresh units. " +
			"Do not add to this run or combine it with another. A true gain right at the threshold may never settle"
	case slices.Contains(rec.Stamps, stamp.Simulated):
		return "this was a rehearsal, and says nothing about a real model; put one in the spec and run again"
	case rec.Chosen != "":
		return "for " + rec.Chosen + ", as the purpose says: " + rec.Purpose.IfAccepted
	case rec.Verdict == verdict.Accepted && several:
		arms := strings.Join(slices.Compact(accepted), " or ")
		return "for " + arms + " alone, as the purpose says: " + rec.Purpose.IfAccepted
	case rec.Verdict == verdict.Accepted:
		return "as the purpose says: " + rec.Purpose.IfAccepted
	}
	return "as the purpose says: " + rec.Purpose.IfRejected
}

// causes names each arm's commonest cause of a doubtful redraw.
func causes(rec *results.Record) (list string) {
	for _, arm := range slices.Sorted(maps.Keys(rec.Redraws)) {
		if cause := rec.Redraws[arm].Cause; cause != "" {
			list += fmt.Sprintf("; for %s, most often %s", arm, cause)
		}
	}
	return list
}

// testAgain says how the same candidate gets another run, now that this one's verdict is final.
func testAgain(rec *results.Record, dir string) string {
	if slices.Contains(rec.Stamps, stamp.Standing) {
		return "then delete " + dir + ", and run the same command again"
	}
	return "then test it again under a new gate, on fresh cases"
}
