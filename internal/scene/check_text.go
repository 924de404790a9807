package scene

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A textTest passes or fails the text of a reply, or what the axis extracts from it.
type textTest struct {
	passes func(got string, row table.Row) bool
	// expected is what the test looks for, to show to a person. It may be nil.
	expected func(table.Row) string
	// read is the part of a text that the test goes by. It is nil for all of it.
	read func(got string, row table.Row) string
	// unread says why a text that failed gave the test nothing to read, or returns "". It may be nil.
	unread func(got string, row table.Row) string

	// The rest tells the simulated model how to pass or fail.
	sample  func(table.Row) string // a text that passes
	forbids bool                   // the sample is what fails
	alone   bool                   // nothing may stand beside the sample
	last    bool                   // the sample must end the reply
}

// textMethod is the method of a text test whose field may hold {{column}}.
func textMethod(axis specs.Axis, test textTest) method {
	return method{
		definition:  axis.Value,
		columns:     parseTemplate(axis.Value).columns,
		text:        &test,
		checkTraits: checkTraits{binary: true, instant: true},
	}
}

// A textResult is what a text check made of one reply.
type textResult struct {
	// got is the reply, or what was extracted from it.
	got       string
	extracted bool // or there is no pattern to extract with
	passed    bool
	// unread says why there was nothing to read, or is "".
	unread string
}

// replyIn is the text that the check reads: the arm's last reply, or all of them with a blank line between.
func (c *check) replyIn(play *cell.Play) string {
	// A recorded reply, or one that an earlier version stored, may still hold its reasoning.
	if !c.OverAll {
		_, reply := chat.SplitReasoning(play.Text)
		return reply
	}
	replies := cell.Replies(play)
	for i, reply := range replies {
		_, replies[i] = chat.SplitReasoning(reply)
	}
	return strings.Join(replies, "\n\n")
}

func (c *check) testText(reply string, row table.Row) (r textResult) {
	r.got, r.extracted = extract(c.extract, reply)
	if !r.extracted {
		r.unread = "extract matched nothing"
		return r
	}
	r.passed = c.text.passes(r.got, row)
	if !r.passed && c.text.unread != nil {
		r.unread = c.text.unread(r.got, row)
	}
	if strings.TrimSpace(reply) == "" && (!r.passed || c.text.forbids) {
		r.unread = cmp.Or(r.unread, "the reply is empty")
	}
	return r
}

func (c *check) scoreText(at scoring) cell.Score {
	r := c.testText(c.replyIn(&at.Play), at.of.Row)
	value := 0.0
	switch {
	case !r.extracted:
		value = c.worst()
	case r.passed:
		value = 1
	}
	return cell.Score{Axis: c.Name, Value: &value, Unread: r.unread != ""}
}

// extract gives the first group that took part in the pattern's last match, or all of that if it has no group.
// A nil pattern gives the reply.
func extract(pattern *regexp.Regexp, reply string) (got string, found bool) {
	if pattern == nil {
		return reply, true
	}
	matches := pattern.FindAllStringSubmatchIndex(reply, -1)
	if matches == nil {
		// The space around a reply must not keep ^ and $ from matching.
		reply = strings.TrimSpace(reply)
		matches = pattern.FindAllStringSubmatchIndex(reply, -1)
	}
	if matches == nil {
		return "", false
	}
	last := matches[len(matches)-1]
	for group := min(1, pattern.NumSubexp()); group <= pattern.NumSubexp(); group++ {
		if start := last[2*group]; start >= 0 {
			return reply[start:last[2*group+1]], true
		}
	}
	return "", true
}

func refuseCase(axis specs.Axis, row table.Row, want, why string) *fault.Error {
	return fault.At(row.Place, "the axis %s expects %s, %s", axis.Name, text.Excerpt(want), why)
}

// Explain says what a text check made of a reply and what it wanted.
// It is empty for any other axis.
func (s *Scene) Explain(axis string, play cell.Play) string {
	c := s.checks.find(axis)
	if c == nil || c.text == nil {
		return ""
	}
	row := s.Case(play.CaseID).Row
	if c.unfit(row) != nil {
		return ""
	}
	wanted := "expected " + c.Check
	if c.text.expected != nil {
		wanted += " " + text.Excerpt(c.text.expected(row))
	}
	r := c.testText(c.replyIn(&play), row)
	switch {
	case r.unread != "":
		return r.unread + ", " + wanted
	case c.text.read != nil:
		return "extracted " + text.Excerpt(c.text.read(r.got, row)) + ", " + wanted
	case c.extract != nil:
		return "extracted " + text.Excerpt(r.got) + ", " + wanted
	}
	return wanted
}

// ReadsLastReply is false for an axis whose check reads all of an arm's replies, or its calls.
func ReadsLastReply(s *Scene, axis string) bool {
	c := s.checks.find(axis)
	return c != nil && !c.OverAll && c.calls == nil
}
