// Package stamp lists every stamp, and says whose it is.
//
// A stamp is a caveat that is stored beside each number it applies to. It is a
// name such as "simulated", or a name and a value such as "failed=3".
package stamp

// The names of the stamps. docs/running.md says what each means.
const (
	Simulated         = "simulated"
	Diagnostic        = "diagnostic"
	Rescored          = "rescored"
	Recorded          = "recorded"
	Standing          = "standing"
	PartialRef        = "partial_ref"
	Unsandboxed       = "unsandboxed"
	SharedTools       = "shared_tools"
	Nonstandard       = "nonstandard"
	CasesSeen         = "cases_seen"
	Tried             = "tried"
	Extended          = "extended"
	Reused            = "reused"
	SelfJudged        = "self_judged"
	UnqualifiedJudge  = "unqualified_judge"
	Relabelled        = "relabelled"
	Audited           = "audited"
	AllowMissing      = "allow_missing"
	AllowNonstandard  = "allow_nonstandard"
	AllowSelfJudged   = "allow_self_judged"
	AllowSeen         = "allow_seen"
	AllowPartialRef   = "allow_partial_ref"
	Attempt           = "attempt"
	Revised           = "revised"
	Redrawn           = "redrawn"
	StoppedEarly      = "stopped_early"
	Unchanged         = "unchanged"
	Typical           = "typical"
	WorseWithinMargin = "worse_within_margin"
	Signed            = "signed"
	Missing           = "missing"
	Failed            = "failed"
	Retried           = "retried"
	Truncated         = "truncated"
	Unembedded        = "unembedded"
)

// An Owner says what a stamp is true of.
type Owner int

const (
	// OfRun is true of the whole run.
	OfRun Owner = iota
	// OfArm is true of one candidate, and says nothing of the others.
	OfArm
	// OfCells counts the cells that something happened to. The count stamps the whole run.
	OfCells
)

// A Definition is all that the code needs to know of one stamp.
type Definition struct {
	Name  string
	Owner Owner
	// JudgedOnly is set when the stamp does not apply to a counted score.
	JudgedOnly bool
	// Lasting is set when the stamp stays true of plays that are scored again.
	Lasting bool
}

// All is every stamp. A new one is a name above, a line here, a meaning, and a row in docs/running.md.
var All = []Definition{
	{Name: Simulated, Owner: OfRun, Lasting: true},
	{Name: Diagnostic, Owner: OfRun, Lasting: true},
	{Name: Rescored, Owner: OfRun, Lasting: true},
	{Name: Recorded, Owner: OfRun, Lasting: true},
	{Name: Standing, Owner: OfRun},
	{Name: PartialRef, Owner: OfRun, Lasting: true},
	{Name: Unsandboxed, Owner: OfRun, Lasting: true},
	{Name: SharedTools, Owner: OfRun, Lasting: true},
	{Name: Nonstandard, Owner: OfRun, Lasting: true},
	{Name: CasesSeen, Owner: OfRun, Lasting: true},
	{Name: Tried, Owner: OfRun, Lasting: true},
	{Name: Extended, Owner: OfRun, Lasting: true},
	{Name: SelfJudged, Owner: OfRun, Lasting: true, JudgedOnly: true},
	{Name: UnqualifiedJudge, Owner: OfRun, JudgedOnly: true},
	{Name: Relabelled, Owner: OfRun, Lasting: true},
	{Name: AllowMissing, Owner: OfRun, Lasting: true},
	{Name: AllowNonstandard, Owner: OfRun, Lasting: true},
	{Name: AllowSelfJudged, Owner: OfRun, Lasting: true},
	{Name: AllowSeen, Owner: OfRun, Lasting: true},
	{Name: AllowPartialRef, Owner: OfRun, Lasting: true},

	{Name: Attempt, Owner: OfArm},
	{Name: Revised, Owner: OfArm},
	{Name: Redrawn, Owner: OfArm},
	{Name: StoppedEarly, Owner: OfArm},
	{Name: Unchanged, Owner: OfArm},
	{Name: Typical, Owner: OfArm},
	{Name: WorseWithinMargin, Owner: OfArm},
	{Name: Signed, Owner: OfArm},
	{Name: Audited, Owner: OfArm, JudgedOnly: true},

	{Name: Missing, Owner: OfCells},
	{Name: Reused, Owner: OfCells},
	{Name: Failed, Owner: OfCells},
	{Name: Retried, Owner: OfCells},
	{Name: Truncated, Owner: OfCells},
	{Name: Unembedded, Owner: OfCells, Lasting: true},
}

// Define returns the definition of a stamp, which may have a value.
// A stamp from a later masterwork is taken to be the run's, so that it is never dropped.
func Define(stamp string) Definition {
	name := Name(stamp)
	for _, d := range All {
		if d.Name == name {
			return d
		}
	}
	return Definition{Name: name, Owner: OfRun, Lasting: true}
}
