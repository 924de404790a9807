package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

func (s *Store) remember(f *fields) (string, error) {
	given := f.entry("outcome")
	_, pinGiven := f.flag("pinned")
	outcome := strings.ToLower(f.text("outcome"))
	if outcome != "" && outcome != "worked" && outcome != "failed" {
		f.fail(fault.New("outcome is %q", text.Head(outcome, 40)).Hint(`write "worked" or "failed", or leave it out`))
	}
	if f.mistake != nil {
		return "", refusal{f.mistake}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	e, result, mistake := s.written(given, pinGiven, outcome)
	if mistake != nil {
		return "", refusal{mistake}
	}
	e.At = s.now
	f.fail(s.link(&e, given.Links))
	e.count(outcome)
	f.fail(e.check())
	f.fail(checkPins(s.entries, &e))
	if f.mistake != nil {
		return "", refusal{f.mistake}
	}
	if err := s.put(&e); err != nil {
		return "", err
	}
	return result + e.standing(pinGiven && given.ID != ""), nil
}

// written returns the entry that is to be saved, which is a changed one if given has an id.
func (s *Store) written(given *entry, pinGiven bool, outcome string) (e entry, result string, mistake *fault.Error) {
	if given.ID == "" {
		return s.added(given)
	}
	return s.changed(given, pinGiven, outcome)
}

// added returns a new entry, or a copy of the one that already says the same.
func (s *Store) added(given *entry) (e entry, result string, mistake *fault.Error) {
	e = *given
	e.Category = e.impliedCategory()
	if mistake := e.check(); mistake != nil {
		return e, "", mistake
	}
	e.index()
	for _, old := range s.entries {
		if old.gist == e.gist {
			e = *old
			e.Pinned = e.Pinned || given.Pinned
			return e, "Already saved as " + e.ID + ".", nil
		}
	}
	if len(s.entries) >= mostEntries {
		return e, "", fault.New("the memory is full, at %d entries", mostEntries).
			Hint("replace a stale entry: give its id with the new text")
	}
	e.ID = newID(e.Category, len(s.entries)+1, func(id string) bool { return find(s.entries, id) >= 0 })
	return e, "Saved as " + e.ID + ".", nil
}

// changed returns a copy of the entry that given names, with its texts and pin applied.
func (s *Store) changed(given *entry, pinGiven bool, outcome string) (e entry, result string, mistake *fault.Error) {
	i := find(s.entries, given.ID)
	if i < 0 {
		return e, "", fault.New("there is no entry %q", given.ID).
			Hint("leave out id to save something new, or use recall to find the id")
	}
	old := s.entries[i]
	if given.Category != "" && given.Category != old.Category {
		return e, "", fault.New("the category of %s is %s, and cannot change", old.ID, old.Category).
			Hint("leave out category, or leave out id to save something new")
	}
	if given.length() == 0 && len(given.Links) == 0 && !pinGiven && outcome == "" {
		return e, "", fault.New("there is nothing to change in %s", old.ID).
			Hint("give text, links, pinned or outcome with the id")
	}
	e = *old
	e.Text = cmp.Or(given.Text, e.Text)
	e.Tried = cmp.Or(given.Tried, e.Tried)
	e.Decided = cmp.Or(given.Decided, e.Decided)
	e.Learned = cmp.Or(given.Learned, e.Learned)
	if pinGiven {
		e.Pinned = given.Pinned
	}
	e.index()
	if e.gist == old.gist {
		return e, "Updated " + e.ID + ".", nil
	}
	if outcome != "" {
		// The text is likely a remark on the outcome, and would overwrite the steps.
		return e, "", fault.New("text with an id replaces the entry, so it cannot come with an outcome").
			Hint("give only id and outcome")
	}
	// The counts were earned by the old steps.
	e.Uses, e.Worked, e.Failed, e.Failing = 0, 0, 0, 0
	return e, fmt.Sprintf("Replaced %s, which said %q.", e.ID, text.Head(old.body, 200)), nil
}

// link adds to an entry's links.
func (s *Store) link(e *entry, ids []string) *fault.Error {
	links := slices.Concat(e.Links, ids)
	slices.Sort(links)
	e.Links = slices.Compact(links)
	for _, id := range ids {
		if find(s.entries, id) < 0 {
			return fault.New("there is no entry %q to link to", id).
				Hint("leave out links, or use recall to find the id")
		}
	}
	return nil
}

// count records how a procedure went, if the model said.
func (e *entry) count(outcome string) {
	switch outcome {
	case "worked":
		e.Worked, e.Failing = e.Worked+1, 0
	case "failed":
		e.Failed, e.Failing = e.Failed+1, e.Failing+1
	default:
		return
	}
	// One recall may be followed by several uses.
	e.Uses = max(e.Uses, e.Worked+e.Failed)
}

// standing is what the model should know of an entry that it has just written.
func (e *entry) standing(askedPin bool) string {
	switch {
	case e.Pinned:
		return " It is pinned."
	case e.fails():
		return " It is retired for failing (" + e.record() + "). To mend it, give its id with new text."
	case e.Uses > 0:
		return " So far: " + e.record() + "."
	case askedPin && e.Category == fact:
		return " It is not pinned."
	}
	return ""
}
