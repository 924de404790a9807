package conclude

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// Reused sets what a run paid beside what its stored plays and labels once took. It is empty if it has none.
func Reused(rec *results.Record) (lines []string) {
	r := rec.Reused
	if r == nil {
		return nil
	}
	var what []string
	if r.Cells > 0 {
		what = append(what, text.Count(r.Cells, "cell"))
	}
	if r.Labels > 0 {
		what = append(what, text.Count(r.Labels, "label"))
	}
	calls := 0
	for _, u := range rec.Usage {
		calls += u.Calls
	}
	if rec.User != nil {
		calls += rec.User.Calls
	}
	if rec.Judge != nil {
		calls += rec.Judge.Calls
	}
	lines = append(lines, fmt.Sprintf("%s, at most %s old, which first cost %s. This run paid for %s",
		strings.Join(what, " and "), age(rec.Date.Sub(r.Oldest)), took(r.Calls, r.Cost), took(calls, rec.Cost)))
	if len(r.Unchecked) > 0 {
		lines = append(lines, "this run did not check whether the model behind "+strings.Join(r.Unchecked, " or ")+
			" has changed, as no new reply gave the model's name")
	} else if calls == 0 {
		lines = append(lines, "this run made no call, so it would not notice an arm that changed but kept its version")
	}
	return lines
}

func took(calls int, cost *float64) string {
	if cost == nil {
		return text.Count(calls, "call")
	}
	return text.Count(calls, "call") + " and $" + text.Number(*cost)
}

// age rounds up, so that "up to" is true.
func age(d time.Duration) string {
	switch {
	case d > 48*time.Hour:
		return text.Count(int(math.Ceil(d.Hours()/24)), "day")
	case d > time.Hour:
		return text.Count(int(math.Ceil(d.Hours())), "hour")
	}
	return text.Count(max(1, int(math.Ceil(d.Minutes()))), "minute")
}
