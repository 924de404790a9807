// Package mine turns the histories of agents at work into events, counts, evidence cards and
// draft cases. It streams: of each kind of finding it keeps only the few worst.
//
// Every text is redacted once, as it comes from package logs. What it was before is only compared.
package mine

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/app/mine/logs"
	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
)

// Options are what the user asked for, as typed.
type Options struct {
	Paths        []string
	Out, Cases   string
	Query        string
	Authors      []string
	Since, Until string
	Limit        int // of matches to list
	Progress     func(done, total int)
}

// The files that are written in Options.Out.
const (
	EventsFile  = "events.arrow"
	CardsFile   = "cards.md"
	SummaryFile = "summary.json"
)

// Run reads the histories and writes what it found.
func Run(ctx context.Context, opt Options) (*Summary, error) {
	search, err := newSearch(opt)
	if err != nil {
		return nil, err
	}
	if err := checkOutputs(opt); err != nil {
		return nil, err
	}
	m := &miner{summary: newSummary(), search: search, findings: newFindings(opt.Cases != "")}
	m.relay.summary = m.summary
	set, err := logs.Find(ctx, opt.Paths, &m.relay)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	m.summary.Files = set.Len()
	if set.Len() == 0 {
		return nil, m.summary.nothing(opt.Paths)
	}
	if err := m.read(ctx, set, opt); err != nil {
		return nil, err
	}
	s := m.summary
	s.finish(m.findings)
	s.Search = search.result()
	if err := disk.Write(filepath.Join(opt.Out, CardsFile), []byte(markdown(s))); err != nil {
		return nil, err
	}
	if opt.Cases != "" {
		s.Cases, err = writeCases(opt.Cases, m.findings.cases.list(), s.Corrections)
		if err != nil {
			s.Cases = nil
		}
	}
	return s, cmp.Or(disk.WriteJSON(filepath.Join(opt.Out, SummaryFile), s), err)
}

// A row is a redacted event in its conversation.
type row struct {
	logs.Event
	in    *logs.Conversation
	step  int
	raw   string // its content before that, never to be written
	sound bool   // a call whose arguments were JSON before they were redacted
}

// A miner takes the events in order.
type miner struct {
	relay    relay
	summary  *Summary
	search   *search
	findings *findings
	add      func(*row) error

	in     *logs.Conversation
	step   int
	latest time.Time // stands for the time of an event that has none
	watch  *watch    // nil until the conversation has an event

	dialogue dialogue
}

func (m *miner) read(ctx context.Context, set *logs.Set, opt Options) error {
	var empty error
	path := filepath.Join(opt.Out, EventsFile)
	err := arrowfile.Write(path, results.Format, columns, nil, func(add func(*row) error) error {
		m.add = add
		progress := func(done int) {
			if opt.Progress != nil {
				opt.Progress(done, set.Len())
			}
		}
		progress(0)
		if err := m.relay.run(ctx, func() error { return set.Read(progress) }, m); err != nil {
			return err
		}
		m.end()
		if m.in == nil {
			empty = m.summary.nothing(opt.Paths)
		}
		return empty
	})
	if err == nil {
		return nil
	}
	return cmp.Or(ctx.Err(), empty, err)
}

func (m *miner) begin(c logs.Conversation) {
	m.end()
	c.ID, c.File = clean(c.ID), clean(c.File)
	m.in, m.step, m.latest, m.dialogue = &c, 0, time.Time{}, dialogue{}
}

func (m *miner) end() {
	if m.watch != nil {
		m.watch.end()
		m.watch = nil
	}
}

func (m *miner) event(e logs.Event) error {
	r := &row{e, m.in, m.step, e.Content, e.Type == cell.ToolCall && json.Valid([]byte(e.Content))}
	if !e.Copied {
		m.step++
		m.latest = cmp.Or(e.Time, m.latest)
	}
	counts := !e.Copied && m.search.within(m.latest)
	if counts || e.Author == logs.Person || e.Author == logs.Assistant {
		r.Content, r.Tool, r.Model = clean(e.Content), clean(e.Tool), clean(e.Model)
	} else {
		r.Content = "" // only whether it interrupts is of use
	}
	// What does not count is still what a correction may answer.
	m.dialogue.see(r, m.latest, m.findings, counts)
	if !counts {
		if !e.Copied {
			m.summary.OutsideDates++
		}
		return nil
	}
	if m.watch == nil {
		m.watch = &watch{findings: m.findings, process: m.summary.Process}
		m.summary.Conversations[m.in.Format]++
	}
	m.watch.see(r)
	m.summary.count(r)
	m.search.see(r)
	return m.add(r)
}

func clean(s string) string {
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\ufffd") // Arrow's readers refuse anything else
	}
	return redact.Text(s)
}

var stamps = []string{stamp.Recorded}

// columns are those of a run's events, and then three more.
var columns = []arrowfile.Column[row]{
	arrowfile.Words("run", func(*row) string { return "mined" }),
	arrowfile.MaybeWords("arm", func(r *row) string { return r.Model }),
	arrowfile.Words("scene", func(r *row) string { return r.in.Format }),
	arrowfile.Words("case_id", func(r *row) string { return r.in.ID }),
	arrowfile.MaybeWhole("seed", func(*row) int { return 0 }),
	arrowfile.Whole("step", func(r *row) int { return r.step }),
	arrowfile.Words("role", func(r *row) string { return r.Role }),
	arrowfile.Words("type", func(r *row) string { return r.Type }),
	arrowfile.MaybeWords("tool", func(r *row) string { return r.Tool }),
	arrowfile.Words("content", func(r *row) string { return r.Content }),
	arrowfile.Number(cell.Tokens, func(r *row) *float64 {
		if r.Usage == nil {
			return nil
		}
		return new(float64(r.Usage.Total()))
	}),
	arrowfile.Number(cell.Seconds, func(*row) *float64 { return nil }),
	arrowfile.Stamps(func(*row) []string { return stamps }),
	arrowfile.Words("source", func(r *row) string { return source(r.in.File, r.Line) }),
	arrowfile.Time("time", func(r *row) time.Time { return r.Time }),
	arrowfile.Words("author", func(r *row) string { return r.Author }),
}
