package results

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/verdict"
)

var verdictColumns = []arrowfile.Column[Row]{
	arrowfile.Words("run", func(r *Row) string { return r.Run }),
	arrowfile.Words("verdict", func(r *Row) string { return string(r.Verdict) }),
	arrowfile.Stamps(func(r *Row) []string { return r.Stamps }),
	arrowfile.MaybeWords("arm", func(r *Row) string { return r.Arm }),
	arrowfile.MaybeWords("rule", func(r *Row) string { return r.Rule }),
	arrowfile.MaybeWords("axis", func(r *Row) string { return r.Axis }),
	arrowfile.MaybeWords("outcome", func(r *Row) verdict.Verdict { return r.Outcome }),
	arrowfile.Number("candidate", func(r *Row) *float64 { return r.Candidate }),
	arrowfile.Number("incumbent", func(r *Row) *float64 { return r.Incumbent }),
	arrowfile.Number("estimate", func(r *Row) *float64 { return r.Estimate }),
	arrowfile.Number("low", func(r *Row) *float64 { return r.Low }),
	arrowfile.Number("high", func(r *Row) *float64 { return r.High }),
	arrowfile.Number("band", func(r *Row) *float64 { return r.Band }),
	arrowfile.Number("threshold", func(r *Row) *float64 { return r.Threshold }),
	arrowfile.MaybeWhole("units", func(r *Row) int { return r.Units }),
	arrowfile.MaybeWhole("needed", func(r *Row) int { return r.Needed }),
	arrowfile.MaybeWhole("needed_if_unchanged", func(r *Row) int { return r.NeededIfUnchanged }),
	arrowfile.MaybeWords("arm_verdict", func(r *Row) verdict.Verdict { return r.ArmVerdict }),
	arrowfile.MaybeWords("kind", func(r *Row) string { return r.Kind }),
	arrowfile.MaybeWords("test", func(r *Row) verdict.Test { return r.Test }),
	arrowfile.MaybeWords("scale", func(r *Row) string { return r.Scale }),
	arrowfile.MaybeWords("question", func(r *Row) string { return r.Question }),
	arrowfile.Number("p_accept", func(r *Row) *float64 { return r.PAccept }),
	arrowfile.Flag("worse", func(r *Row) bool { return r.Worse }),
	arrowfile.Number("candidate_total", func(r *Row) *float64 { return r.CandidateTotal }),
	arrowfile.Number("incumbent_total", func(r *Row) *float64 { return r.IncumbentTotal }),
	arrowfile.MaybeWhole("look", func(r *Row) int { return r.Look }),
	arrowfile.MaybeWhole("looks", func(r *Row) int { return r.Looks }),
	arrowfile.MaybeWords("where", func(r *Row) string { return r.Where }),
	arrowfile.MaybeWords("chosen", func(r *Row) string { return r.Chosen }),
}

// keyed puts a cell's key before these columns, and its stamps after them.
func keyed(more ...arrowfile.Column[cellRow]) []arrowfile.Column[cellRow] {
	key := []arrowfile.Column[cellRow]{
		arrowfile.Words("run", func(r *cellRow) string { return r.record.Run }),
		arrowfile.Words("arm", func(r *cellRow) string { return r.play.Arm }),
		arrowfile.Words("scene", func(r *cellRow) string { return r.play.Scene }),
		arrowfile.Words("case_id", func(r *cellRow) string { return r.play.CaseID }),
		arrowfile.Whole("seed", func(r *cellRow) int { return r.play.Seed }),
	}
	stamps := arrowfile.Stamps(func(r *cellRow) []string { return r.stamps.on(r.play.Arm, r.kind) })
	return append(slices.Concat(key, more), stamps)
}

var scoreColumns = keyed(
	arrowfile.Words("axis", func(r *cellRow) string { return r.score.Axis }),
	arrowfile.Words("kind", func(r *cellRow) string { return r.kind }),
	arrowfile.Number("value", func(r *cellRow) *float64 { return r.score.Value }),
	arrowfile.MaybeWords("label", func(r *cellRow) string { return r.score.Label }),
	arrowfile.MaybeWords("reason", func(r *cellRow) string { return r.score.Why }),
	arrowfile.Words("verdict", func(r *cellRow) string { return string(r.record.Verdict) }),
)

var cellColumns = keyed(
	arrowfile.Words("status", func(r *cellRow) string { return string(r.play.Status) }),
	arrowfile.MaybeWords("reason", func(r *cellRow) string { return r.play.Reason }),
	arrowfile.WordsIf("text", func(r *cellRow) (string, bool) { return r.play.Text, r.play.Status == Done }),
	arrowfile.Number("tokens", func(r *cellRow) *float64 { return r.play.Tokens }),
	arrowfile.Number("cost", func(r *cellRow) *float64 { return r.play.Cost }),
	arrowfile.Number("seconds", func(r *cellRow) *float64 {
		untimed := r.play.Seconds == 0 && slices.Contains(r.record.Stamps, stamp.Recorded)
		if r.play.Status == Lost || untimed {
			return nil
		}
		return &r.play.Seconds
	}),
	arrowfile.MaybeWords("changes", func(r *cellRow) string { return r.play.Changes }),
	arrowfile.MaybeList("images", func(r *cellRow) []string { return r.play.Images }),
)

var eventColumns = keyed(
	arrowfile.Whole("step", func(r *cellRow) int { return r.step }),
	arrowfile.Words("role", func(r *cellRow) string { return r.event.Role }),
	arrowfile.Words("type", func(r *cellRow) string { return r.event.Type }),
	arrowfile.MaybeWords("tool", func(r *cellRow) string { return r.event.Tool }),
	arrowfile.Words("content", func(r *cellRow) string { return r.event.Content }),
	arrowfile.Number("tokens", func(r *cellRow) *float64 { return r.event.Tokens }),
	arrowfile.Number("seconds", func(r *cellRow) *float64 { return r.event.Seconds }),
)
