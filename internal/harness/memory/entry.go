package memory

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

const (
	fact      = "fact"
	episode   = "episode"
	procedure = "procedure"
)

// These bound a result, the pinned facts and the file. Lengths are in characters.
const (
	mostEntries      = 10_000
	mostLength       = 2000
	mostLinks        = 20
	mostPinned       = 20
	mostPinnedLength = 4000
)

// failures is how many it takes to retire a procedure.
const failures = 3

// An entry is one row of the file. Stores share entries, so one is never
// changed once it is indexed: a changed copy takes its place.
//
// Its JSON is hashed. A new field must be left out when it is empty.
type entry struct {
	ID       string    `json:"id"`
	Category string    `json:"category"`
	Text     string    `json:"text,omitempty"`
	Tried    string    `json:"tried,omitempty"`
	Decided  string    `json:"decided,omitempty"`
	Learned  string    `json:"learned,omitempty"`
	Links    []string  `json:"links,omitempty"`
	Pinned   bool      `json:"pinned,omitempty"`
	Uses     int       `json:"uses,omitempty"`
	Worked   int       `json:"worked,omitempty"`
	Failed   int       `json:"failed,omitempty"`
	Failing  int       `json:"failing,omitempty"` // failures since it last worked
	At       time.Time `json:"at"`                // when it was last written or, for a procedure, used

	body  string   // all its texts
	terms []string // for ranking
	gist  string   // the same for near-duplicates
}

// index works out what ranking and merging need.
func (e *entry) index() {
	parts := []string{e.Text, e.Tried, e.Decided, e.Learned}
	e.gist = e.Category
	for _, part := range parts {
		e.gist += strconv.Quote(gist(part))
	}
	e.body = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
	e.terms = terms(e.body)
}

func (e *entry) length() int { return utf8.RuneCountInString(e.Text + e.Tried + e.Decided + e.Learned) }

// check finds what is wrong with an entry taken alone.
func (e *entry) check() *fault.Error {
	categories := []string{fact, episode, procedure}
	switch {
	case !slices.Contains(categories, e.Category):
		return fault.New("there is no category %q", text.Head(e.Category, 40)).
			Hint("%s", text.Suggest(e.Category, categories))
	case e.length() == 0:
		return fault.New("there is no text").Hint(`write {"text": "what to remember"}`)
	case e.length() > mostLength:
		return fault.New("the text has %d characters, and the limit is %d", e.length(), mostLength).
			Hint("shorten it, or split it into several entries")
	case e.Category != episode && e.Tried+e.Decided+e.Learned != "":
		return fault.New("only an episode has tried, decided and learned").
			Hint("put it all in text, or save an episode")
	case e.Category != fact && e.Pinned:
		return fault.New("only a fact can be pinned").Hint("leave out pinned")
	case e.Category != procedure && e.Uses+e.Worked+e.Failed+e.Failing > 0:
		return fault.New("only a procedure has uses and outcomes").Hint("leave them out, or save a procedure")
	case len(e.Links) > mostLinks:
		return fault.New("an entry may have %d links, and this has %d", mostLinks, len(e.Links)).
			Hint("give fewer links")
	}
	return nil
}

// checkPins finds whether pinning e would pass the bound. An earlier version of e may be among the entries.
func checkPins(entries []*entry, e *entry) *fault.Error {
	if !e.Pinned {
		return nil
	}
	count, length := 1, e.length()
	for _, other := range entries {
		if other.Pinned && other.ID != e.ID {
			count, length = count+1, length+other.length()
		}
	}
	if count > mostPinned || length > mostPinnedLength {
		return fault.New("there is room to pin only %d facts, of %d characters in all", mostPinned, mostPinnedLength).
			Hint(`leave out pinned, or first unpin another: its id with "pinned": false`)
	}
	return nil
}

// fails reports whether a procedure has stopped working, or seldom did.
func (e *entry) fails() bool {
	return e.Failing >= failures || e.Failed >= failures && e.Failed > e.Worked
}

// newID is the category's initial and the first free number from n.
func newID(category string, n int, taken func(string) bool) string {
	for ; ; n++ {
		if id := category[:1] + strconv.Itoa(n); !taken(id) {
			return id
		}
	}
}

func find(entries []*entry, id string) int {
	return slices.IndexFunc(entries, func(e *entry) bool { return e.ID == id })
}

// show spells an entry for a model. All that the store says of it comes before
// its text, so the text cannot add to that.
func (e *entry) show(notes ...string) string {
	notes = append([]string{e.Category}, notes...)
	if e.Pinned {
		notes = append(notes, "pinned")
	}
	if e.Category == procedure {
		notes = append(notes, e.record())
	}
	shown := strings.TrimSpace(fmt.Sprintf("%s (%s): %s", e.ID, strings.Join(notes, ", "), fenced(e.Text)))
	for _, part := range [][2]string{{"tried", e.Tried}, {"decided", e.Decided}, {"learned", e.Learned}} {
		if part[1] != "" {
			shown += "\n  " + part[0] + ": " + fenced(part[1])
		}
	}
	return shown
}

func (e *entry) record() string {
	return fmt.Sprintf("used %d, worked %d, failed %d", e.Uses, e.Worked, e.Failed)
}

const fence = "\n  | "

var lineBreaks = strings.NewReplacer("\r\n", fence, "\n", fence, "\r", fence, "\u2028", fence, "\u2029", fence)

// fenced marks each line after the first, so that none can pass for an entry.
func fenced(s string) string { return text.Inert(lineBreaks.Replace(s)) }
