package stamp

// Meaning explains a stamp, which may have a value, to someone who reads it on a page.
func Meaning(stamp string) string {
	if meaning, known := meanings[Name(stamp)]; known {
		return meaning
	}
	return "A caveat from another tool, or from a later masterwork."
}

var meanings = map[string]string{
	Simulated:        "The simulated model played. This says nothing about a real model.",
	Diagnostic:       "The gate was ignored, so this decides nothing.",
	Rescored:         "These are the plays of another run, scored again.",
	Recorded:         "An arm's results came from another tool or run.",
	Standing:         "The gate is a standing one. Its error rate is for each run, and not for all of them together.",
	PartialRef:       "Some of an arm's ref was not in git, so a change to that part was not compared.",
	Unsandboxed:      "A program had no sandbox, so it could have read the answers.",
	SharedTools:      "One MCP server served many cells, so a cell may have seen what another wrote.",
	Nonstandard:      "The scenes, seeds, judge, served model or price were not those that were frozen.",
	CasesSeen:        "The results of this many cases were known before the run.",
	Tried:            "This many cases were left out, since --try had shown them.",
	Extended:         "This many cases were added after the freeze.",
	Reused:           "In the whole run, this many cells have a play or a label that an earlier run paid for.",
	SelfJudged:       "A model that is being measured was also the judge.",
	UnqualifiedJudge: "The judge has not passed its exam.",
	Relabelled:       "A label was replaced after it had been given.",
	Audited:          "People checked the judge on this many units. That catches only a large bias.",
	AllowMissing:     "The spec lets the run end although some cells have no score.",
	AllowNonstandard: "The spec lets the run differ from what was frozen.",
	AllowSelfJudged:  "The spec lets a model judge its own replies.",
	AllowSeen:        "The spec lets the run play cases whose results were known.",
	AllowPartialRef:  "The spec lets a part of an arm's ref be taken as it is today.",
	Attempt:          "Which of the gate's attempts this spent, and how many the gate allows.",
	Revised: "The candidate began after another had ended under this gate. " +
		"If it was written from the earlier candidate's failures, its chance of a wrong acceptance may be above 2.5%.",
	Redrawn: "This many cells count as absent, since a retry may have erased their outcome.",
	StoppedEarly: "The run stopped after this much of its plan. " +
		"A run that stops early tends to overstate the difference.",
	Unchanged:         "The candidate is the same as the incumbent, so the rule passed without being played.",
	Typical:           "The number is for the typical unit, and is not the mean.",
	WorseWithinMargin: "The candidate was shown to be worse, but by no more than the rule allows.",
	Signed:            "A person answered a rule.",
	Missing:           "In the whole run, this many cells have no score. They count against the verdict.",
	Failed:            "In the whole run, this many cells failed, in any arm.",
	Retried:           "In the whole run, this many cells took more than one try, in any arm.",
	Truncated:         "In the whole run, this many replies were cut off by the token limit, in any arm.",
	Unembedded:        "In this many cells of the whole run, a harness part could not get its embeddings.",
}
