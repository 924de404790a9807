package mine

import (
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/mine/logs"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// Matches are what a search found.
type Matches struct {
	Total  int     `json:"total"`
	Latest []Quote `json:"latest"` // oldest first
}

type search struct {
	asked        bool
	words        []string
	authors      []string
	since, until time.Time // until is the first instant that is too late
	total        int
	latest       worst[Quote]
}

func newSearch(opt Options) (s *search, err error) {
	s = &search{
		asked:   opt.Query != "" || len(opt.Authors) > 0,
		words:   strings.Fields(strings.ToLower(opt.Query)),
		authors: opt.Authors,
		latest:  worst[Quote]{most: opt.Limit},
	}
	for _, author := range opt.Authors {
		if !slices.Contains(logs.Authors, author) {
			return nil, fault.At("--author", "there is no author %q", author).
				Hint("%s", text.Suggest(author, logs.Authors))
		}
	}
	if s.asked && opt.Limit < 1 {
		return nil, fault.At("--limit", "%d would list nothing", opt.Limit).Hint("give 1 or more")
	}
	s.since, _, err = text.Span("--since", opt.Since)
	if err != nil {
		return nil, err
	}
	_, s.until, err = text.Span("--until", opt.Until)
	if err != nil {
		return nil, err
	}
	if !s.until.IsZero() && !s.since.Before(s.until) {
		return nil, fault.At("--until", "%s is before --since %s", opt.Until, opt.Since).Hint("swap them")
	}
	return s, nil
}

func (s *search) within(t time.Time) bool {
	if s.since.IsZero() && s.until.IsZero() {
		return true
	}
	return !t.IsZero() && !t.Before(s.since) && (s.until.IsZero() || t.Before(s.until))
}

func (s *search) see(r *row) {
	if !s.asked || len(s.authors) > 0 && !slices.Contains(s.authors, r.Author) {
		return
	}
	at := 0
	if len(s.words) > 0 {
		lower, tool := strings.ToLower(r.Content), strings.ToLower(r.Tool)
		raw := lower
		if r.raw != r.Content {
			raw = strings.ToLower(r.raw)
		}
		for _, word := range s.words {
			if !strings.Contains(lower, word) && !strings.Contains(tool, word) && !strings.Contains(raw, word) {
				return
			}
		}
		at = min(len(r.Content), max(0, strings.Index(lower, s.words[0])))
	}
	s.total++
	s.latest.offer(0, float64(r.Time.UnixMicro()), func() Quote {
		const before, width = 40, 160
		q := quote(r)
		from := len(text.Prefix(r.Content, max(0, at-before)))
		q.Text = text.Head(r.Content[from:], width)
		if from > 0 {
			q.Text = "…" + q.Text
		}
		return q
	})
}

func (s *search) result() *Matches {
	if !s.asked {
		return nil
	}
	latest := s.latest.list()
	slices.Reverse(latest)
	return &Matches{s.total, latest}
}
