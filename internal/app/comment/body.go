package comment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/text"
)

// longestBody is in bytes. GitHub takes 65,536 characters, and the rest is left for the marker and the closing words.
const longestBody = 64_000

// A Body is what a comment says, in Markdown.
type Body struct{ verdict, cases string }

// What a comment says when there is no run to show.
var (
	Started = Body{verdict: "## No verdict yet\n\n" +
		"The job has started. If it has ended and this still stands, it was cancelled or timed out: run it again.\n"}
	HeldAtRecheck = Body{verdict: "## HELD_AT_GATE\n\n" +
		"A gate did not pass its recheck, so the spec was not run. The job's log says why, and what to do next.\n"}
	Failed = Body{verdict: "## No verdict\n\n" +
		"The job stopped without one: bad input, a fault, or it was cancelled. Its log says which, and what to do.\n"}
)

// overtaken is what a job says once a later commit has been pushed, if that commit's own job has said nothing.
func overtaken(commit string) Body {
	return Body{verdict: "## No verdict yet\n\n" +
		"This commit was pushed after " + text.Commit(commit) + ", and its own job has not started.\n"}
}

// Of is a run's verdict and numbers, and the cases that got worst.
func Of(run *report.Run) Body {
	cases, areShown := worstCases(run)
	rec, shown := *run.Record, *run
	if !areShown {
		rec = *report.WithoutQuotes(run.Record)
	}
	// These may quote what an arm's program printed.
	rec.Reason = struck(rec.Reason)
	rec.Warnings = slices.Clone(rec.Warnings)
	for i, warning := range rec.Warnings {
		rec.Warnings[i] = struck(warning)
	}
	if rec.Verdict.Held() { // its readers could otherwise choose by the scores what to do about the hold
		rec.Rules, rec.Ungated, rec.Slices, rec.Preferences, rec.Audits = nil, nil, nil, nil, nil
	}
	shown.Record = &rec
	return Body{verdict: string(report.Markdown(&shown)), cases: cases}
}

func (b Body) markdown(spec, commit, jobPage string) string {
	const about = "**masterwork** on %s at commit %s ([job](%s))\n\n"
	subject := fmt.Sprintf(about, report.Inert(spec), text.Commit(commit), jobPage)
	cases := shortened(b.cases, longestBody/2)
	return subject + shortened(b.verdict, longestBody-len(subject)-len(cases)) + "\n" + cases
}

// shortened leaves out whole paragraphs and tables, so that no number is parted from its stamps.
func shortened(markdown string, size int) string {
	if len(markdown) <= size {
		return markdown
	}
	kept := text.Prefix(markdown, size)
	kept = kept[:max(0, strings.LastIndex(kept, "\n\n"))]
	if strings.Count(kept, "<details>") > strings.Count(kept, "</details>") {
		kept += "\n\n</details>"
	}
	return kept + "\n\nThe rest is too long for a comment. `masterwork report` shows all of it.\n"
}
