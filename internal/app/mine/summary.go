package mine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/mine/logs"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A Summary is all that was found, but for the events themselves.
type Summary struct {
	Format        int            `json:"format"`
	Files         int            `json:"files"`
	Conversations map[string]int `json:"conversations"` // by format
	Events        int            `json:"events"`
	Authors       map[string]int `json:"authors"`
	First         *time.Time     `json:"first"`
	Last          *time.Time     `json:"last"`
	OutsideDates  int            `json:"outside_dates"` // events that are in no other count
	Tokens        *Tokens        `json:"tokens"`        // nil if no history has any
	Process       map[string]int `json:"process"`
	FailedCalls   int            `json:"failed_calls"`
	Corrections   int            `json:"corrections"`
	Skipped       []*Skipped     `json:"skipped"`
	Cards         []Card         `json:"cards"`
	Search        *Matches       `json:"search"`
	Cases         *Draft         `json:"cases"`

	usage   logs.Usage
	skipped map[skipKey]*Skipped
}

// Tokens are summed over the replies.
type Tokens struct {
	logs.Usage
	Total      int64    `json:"total"`
	CacheShare *float64 `json:"cache_share"` // of all that was put in
}

// Skipped counts one kind of thing that gave no event.
type Skipped struct {
	Why   logs.Reason `json:"why"`
	Kind  string      `json:"kind"`
	Count int         `json:"count"`
	First string      `json:"first"` // its source
}

// Lost reports whether such things may have held events or tokens that the counts lack.
func (s *Skipped) Lost() bool { return s.Why == logs.Corrupt || s.Why == logs.Unknown }

type skipKey struct {
	why  logs.Reason
	kind string
}

func newSummary() *Summary {
	s := &Summary{
		Format: results.Format, Conversations: map[string]int{}, Authors: map[string]int{}, Process: map[string]int{},
		skipped: map[skipKey]*Skipped{},
	}
	for _, author := range logs.Authors {
		s.Authors[author] = 0
	}
	for _, axis := range cell.ProcessAxes {
		s.Process[axis] = 0
	}
	return s
}

func (s *Summary) count(r *row) {
	s.Events++
	s.Authors[r.Author]++
	if r.Usage != nil {
		s.usage = s.usage.Plus(*r.Usage)
	}
	if r.Time.IsZero() {
		return
	}
	if s.First == nil || r.Time.Before(*s.First) {
		s.First = new(r.Time)
	}
	if s.Last == nil || r.Time.After(*s.Last) {
		s.Last = new(r.Time)
	}
}

func (s *Summary) skip(why logs.Reason, kind, file string, line int) {
	const mostKinds = 200 // a kind's name comes from the file
	key := skipKey{why, text.Head(clean(kind), 60)}
	if s.skipped[key] == nil && len(s.skipped) >= mostKinds {
		key.kind = "other kinds"
	}
	if s.skipped[key] == nil {
		s.skipped[key] = &Skipped{Why: why, Kind: key.kind, First: source(clean(file), line)}
	}
	s.skipped[key].Count++
}

func (s *Summary) skips() []*Skipped {
	order := []logs.Reason{logs.Corrupt, logs.Unknown, logs.Duplicate, logs.Abandoned, logs.Bookkeeping, logs.Unopened}
	list := slices.AppendSeq([]*Skipped{}, maps.Values(s.skipped))
	slices.SortFunc(list, func(a, b *Skipped) int {
		byReason := slices.Index(order, a.Why) - slices.Index(order, b.Why)
		return cmp.Or(byReason, b.Count-a.Count, strings.Compare(a.Kind, b.Kind))
	})
	return list
}

func (s *Summary) finish(f *findings) {
	s.Skipped, s.Cards, s.Corrections = s.skips(), f.cards(), f.corrected
	for _, t := range f.tools {
		s.FailedCalls += t.failed
	}
	if u := s.usage; u.Total() > 0 {
		s.Tokens = &Tokens{Usage: u, Total: u.Total()}
		if in := u.Total() - u.Output; in > 0 {
			s.Tokens.CacheShare = new(float64(u.CacheRead) / float64(in))
		}
	}
}

// nothing is the error for paths that hold no history.
func (s *Summary) nothing(paths []string) error {
	var found []string
	for _, k := range s.skips() {
		found = append(found, fmt.Sprintf("%s: %d (%s)", k.Kind, k.Count, k.First))
	}
	what := "holds no conversation"
	if found != nil {
		what += "; found " + text.List(found, 3)
	}
	return fault.At(text.List(paths, 3), "%s", what).
		Hint("name the .jsonl logs of Claude Code or Codex, what `hermes sessions export FILE` wrote, " +
			"an export's whole conversations.json or .zip, or a folder that holds them; " +
			"a log must have a record on each line, and only .zst and .zip are unpacked")
}

func source(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}
