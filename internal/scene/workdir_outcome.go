package scene

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/text"
)

// An outcome is what can be compared between two runs of a check.
type outcome struct {
	ending  string
	score   string // empty unless the check prints one
	skipped int
	// complaints name the kinds of its failures. A check that passed has none.
	complaints []string
	output     string
}

var (
	// These are how unittest, pytest, Jest, Mocha, Cargo and Node count the tests that they left out.
	// Go and TAP mark each one.
	skips = regexp.MustCompile(`skipped[= ](\d+)|(\d+) (?:skipped|pending|ignored)|--- SKIP|# SKIP`)
	// These tell a test that could not run from one that found a bug.
	failureKind = regexp.MustCompile(`\b[A-Z]\w*(?:Error|Exception)\b|\[(?:setup|build) failed\]|\bdial tcp\b|` +
		`\bE(?:CONNREFUSED|NOTFOUND|AI_AGAIN|NETUNREACH)\b|(?i:could not resolve|connection refused|command not found)`)
	cellFolder = regexp.MustCompile(`cell-\d+`)
)

func outcomeOf(stdout, stderr string, err error, printsScore bool) outcome {
	// The folder's name differs from one copy of the workdir to the next.
	o := outcome{ending: "exit status 0", output: cellFolder.ReplaceAllString(stdout+"\n"+stderr, "cell")}
	for _, found := range skips.FindAllStringSubmatch(o.output, -1) {
		count, err := strconv.Atoi(found[1] + found[2])
		if err != nil {
			count = 1
		}
		o.skipped += count
	}
	if err != nil {
		o.ending = cellFolder.ReplaceAllString(err.Error(), "cell")
		o.complaints = proc.CannotLoad.FindAllString(o.output, -1)
		o.complaints = append(o.complaints, failureKind.FindAllString(o.output, -1)...)
	}
	if err == nil && printsScore {
		value, err := printedScore(stdout)
		o.score = fmt.Sprint(value)
		if _, unread := errors.AsType[absent](err); unread {
			o.score = "none"
		}
	}
	return o
}

// differenceFrom says how an outcome in the sandbox differs from one outside, or gives "".
func (o outcome) differenceFrom(outside outcome) string {
	// A module that the arm is yet to write is missing on both sides.
	own := slices.IndexFunc(o.complaints, func(c string) bool { return !slices.Contains(outside.complaints, c) })
	var difference string
	switch {
	case o.ending != outside.ending:
		difference = fmt.Sprintf("it ends with %s inside, and %s outside", o.ending, outside.ending)
	case o.score != outside.score:
		return fmt.Sprintf("its score is %s inside, and %s outside", o.score, outside.score)
	case o.skipped > outside.skipped:
		difference = "it skips more tests inside"
	case own >= 0:
		difference = fmt.Sprintf("it fails on both sides, but with %q only inside", o.complaints[own])
	default:
		return ""
	}
	if said := text.Tail(redact.Text(strings.TrimSpace(o.output)), 300); said != "" {
		difference += "; inside, it said: " + said
	}
	return difference
}
