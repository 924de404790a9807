package report

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped    int             `xml:"skipped,attr"` // the schema has this count on a suite alone
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// JUnit has one test for the run's verdict, and one for each candidate and rule.
// It needs only the record.
func JUnit(r *Run) ([]byte, error) {
	rec := r.Record
	// Without the run's id, so that CI can follow a test from one run to the next.
	name := rec.Run
	if i := strings.LastIndex(name, "-"); i > 0 {
		name = name[:i]
	}
	suite := junitSuite{
		junitCounts: junitCounts{Name: name},
		Timestamp:   rec.Date.UTC().Format("2006-01-02T15:04:05"),
		Properties: []junitProperty{
			{"run", rec.Run},
			{"verdict", string(rec.Verdict)},
			{"stamps", strings.Join(rec.Stamps, ", ")},
		},
	}
	if rec.Chosen != "" {
		suite.Properties = append(suite.Properties, junitProperty{"chosen", text.Inert(rec.Chosen)})
	}
	detail := []string{rec.Reason, "next: " + rec.Next}
	for _, warning := range slices.Concat(rec.Warnings, r.Notes) {
		detail = append(detail, "warning: "+warning)
	}
	var rules []results.Row
	for _, row := range measured(rec) {
		if row.Rule != "" {
			rules = append(rules, row)
		} else {
			detail = append(detail, row.Arm+": "+numbers(row))
		}
	}
	detail = append(detail, inLines(slices.Concat(display.SliceTables(rec.Slices), display.JudgeTables(rec)))...)
	suite.add(name, "verdict", rec.Verdict, rec.Stamps, detail)
	for _, row := range rules {
		outcome := row.Outcome
		if rec.Verdict.Held() {
			outcome = rec.Verdict
		}
		detail := []string{strings.TrimSpace(row.Axis + " " + asks(row))}
		if row.Estimate != nil {
			detail = append(detail, numbers(row))
		}
		suite.add(name+"."+row.Arm, testName(row), outcome, row.Stamps, append(detail, remarks(rec, row)...))
	}
	for _, arm := range display.Unplayed(rec) {
		suite.add(name+"."+arm, "verdict", display.NotPlayed, nil, []string{"its turn under first_of never came"})
	}
	// The encoder replaces what XML cannot hold, such as a NUL.
	data, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), err
}

// testName tells apart the rows of a gate's slices, of which an arm may have several.
func testName(r results.Row) string {
	if r.Test == verdict.Slices && r.Axis != "" {
		return r.Rule + ": " + display.Measured(r)
	}
	return r.Rule
}

// inLines spells tables for a reader that keeps no columns.
func inLines(tables []display.Table) (lines []string) {
	for _, t := range tables {
		lines = append(lines, t.Title)
		for _, line := range t.Lines {
			var parts []string
			for i, e := range line.Entries {
				parts = append(parts, t.Headings[i]+": "+e.Text)
			}
			lines = append(lines, "  "+stamped(strings.Join(append(parts, line.Remarks...), "; "), line.Stamps))
		}
		lines = append(lines, t.Notes...)
	}
	return lines
}

// add lets only a real acceptance pass. What run would exit on is a failure or
// an error, since most CI shows a skipped test as no trouble.
func (s *junitSuite) add(class, name string, v verdict.Verdict, stamps, detail []string) {
	headline := stamped(string(v), stamps)
	problem := &junitProblem{Message: text.Inert(headline), Detail: text.Inert(strings.Join(detail, "\n"))}
	c := junitCase{Class: text.Inert(class), Name: text.Inert(name), Output: problem.Message + "\n" + problem.Detail}
	s.Tests++
	switch {
	case v == verdict.Accepted && !simulated(stamps):
	case v == verdict.Accepted, v == verdict.Complete, v == verdict.Diagnostic, v == display.NotPlayed:
		c.Skipped = problem
		s.Skipped++
	case v == verdict.Rejected:
		c.Failure = problem
		s.Failures++
	default:
		c.Error = problem
		s.Errors++
	}
	s.Cases = append(s.Cases, c)
}

func numbers(r results.Row) string {
	units := text.Count(r.Units, "unit")
	words := fmt.Sprintf("%s %s in %s on %s", display.Measured(r), conclude.Estimate(r), conclude.Interval(r), units)
	return stamped(words, r.Stamps)
}
