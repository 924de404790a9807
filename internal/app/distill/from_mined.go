package distill

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/mine"
	"github.com/masterwork/masterwork/internal/app/mine/logs"
	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

const (
	mineAgain        = "run masterwork mine again"
	quotesOfExchange = 6
	quoteLength      = 600 // characters
)

var aboutCard = map[string]string{
	mine.Correction:  "the person seems to have corrected the agent",
	mine.Loop:        "the agent repeated a call, with the same result",
	mine.FailingTool: "a tool failed",
	mine.Idle:        "the agent stopped, and had to be told to go on",
}

// A conversation is what events.arrow has of one that is on a card.
type conversation struct {
	quoted    map[int]bool // the steps that are on cards
	exchanges [][]mine.Quote
	// open is the exchange that is being read. It is nil if that is not wanted.
	open     []mine.Quote
	lastSaid time.Time // by the person
}

func fromMined(dir string, opt Options, spec *specs.Spec, clean func(string) string) (*material, error) {
	if opt.Arm != "" {
		return nil, fault.At("--arm", "%s is a folder from masterwork mine, "+
			"which has no arms", text.Path(dir)).Hint("leave it out")
	}
	var summary mine.Summary
	if err := disk.ReadJSON(filepath.Join(dir, mine.SummaryFile), results.Format, &summary); err != nil {
		return nil, err
	}
	conversations, err := readConversations(dir, summary.Cards, opt.Failures)
	if err != nil {
		return nil, err
	}
	cards := withoutHoldout(summary, conversations)
	if n := len(summary.Cards) - len(cards); n > 0 {
		opt.Note("the cases that mine held out may come from the conversations of " + text.Count(n, "card") +
			", which no role is shown")
	}
	m := &material{
		name:          filepath.Base(dir),
		wayToFailures: "mine more histories, in which the agent loops, fails or is corrected",
	}
	kept, err := keptByGate(spec)
	if err != nil {
		return nil, err
	}
	isKept := func(quotes []mine.Quote) bool { return kept.HasAny(printsOfQuotes(quotes)) }
	cards, err = outsideGate(spec, m.name, cards, func(c mine.Card) bool { return isKept(c.Quotes) }, opt.Note)
	if err != nil {
		return nil, err
	}
	var shown []string // conversations
	for n, c := range first(eachKindInTurn(cards), opt.Failures+furtherFailures(opt)) {
		source := passage(c.Source, aboutCard[c.Kind], c.Quotes, clean)
		if n < opt.Failures {
			m.failures = append(m.failures, source)
		} else {
			m.further = append(m.further, source)
		}
		for _, q := range c.Quotes {
			shown = text.AppendNew(shown, q.Conversation)
		}
	}
	exchanges := slices.DeleteFunc(exchangesOf(shown, conversations), isKept)
	for _, quotes := range first(exchanges, opt.Failures) {
		m.further = append(m.further, passage(quotes[0].Source, "nothing was noted against the agent", quotes, clean))
	}
	m.countSeen = func(sources []*Source) *Seen { return conversationsSeen(summary, shown, printsOf(sources)) }
	whole, err := disk.JSON(summary)
	m.hash = seal.Hash(string(whole))[:shortHash]
	return m, err
}

// readConversations takes up to so many exchanges that are on no card from each conversation that is on one.
func readConversations(dir string, cards []mine.Card, most int) (map[string]*conversation, error) {
	all := map[string]*conversation{}
	for _, c := range cards {
		for _, q := range c.Quotes {
			if all[q.Conversation] == nil {
				all[q.Conversation] = &conversation{quoted: map[int]bool{}}
			}
			all[q.Conversation].quoted[q.Step] = true
		}
	}
	_, err := arrowfile.Each(filepath.Join(dir, mine.EventsFile), results.Format, mineAgain, func(row arrowfile.Row) {
		if c := all[row.Words("case_id")]; c != nil {
			c.read(row, most)
		}
	})
	for _, c := range all {
		c.endExchange()
	}
	return all, err
}

// read takes the next event. An exchange goes from one of the person's messages to the next.
func (c *conversation) read(row arrowfile.Row, most int) {
	author, kind := row.Words("author"), row.Words("type")
	begins := author == logs.Person && kind == cell.Message
	if c.quoted[row.Whole("step")] && !begins {
		c.open = nil
	}
	if begins {
		c.endExchange()
		if at := row.Time("time"); at.After(c.lastSaid) {
			c.lastSaid = at
		}
	}
	isWork := author == logs.Tool || author == logs.Assistant && (kind == cell.Message || kind == cell.ToolCall)
	wanted := begins && len(c.exchanges) < most || isWork && c.open != nil
	if !wanted {
		return
	}
	if len(c.open) == quotesOfExchange {
		// The question stays, and so does how the exchange ended.
		c.open = slices.Delete(c.open, 1, 2)
	}
	c.open = append(c.open, mine.Quote{
		Source: row.Words("source"), Conversation: row.Words("case_id"),
		Author: author, Type: kind, Tool: row.Words("tool"), Text: row.Words("content"),
	})
}

func (c *conversation) endExchange() {
	if len(c.open) > 1 {
		c.exchanges = append(c.exchanges, c.open)
	}
	c.open = nil
}

// withoutHoldout leaves out the cards whose conversations may have a case that mine --cases held out.
// None has that was corrected before the split, or that ended before it.
func withoutHoldout(summary mine.Summary, conversations map[string]*conversation) []mine.Card {
	var split time.Time
	if summary.Cases != nil {
		split, _ = time.Parse(time.RFC3339, summary.Cases.From) // it is empty if nothing is held out
	}
	correctedEarly := map[string]bool{}
	for _, c := range summary.Cards {
		for _, q := range c.Quotes {
			isCorrection := c.Kind == mine.Correction && q.Source == c.Source
			if isCorrection && q.Time != nil && q.Time.Before(split) {
				correctedEarly[q.Conversation] = true
			}
		}
	}
	mayBeHeldOut := func(q mine.Quote) bool {
		late := !conversations[q.Conversation].lastSaid.Before(split)
		return !split.IsZero() && late && !correctedEarly[q.Conversation]
	}
	return slices.DeleteFunc(slices.Clone(summary.Cards), func(c mine.Card) bool {
		return slices.ContainsFunc(c.Quotes, mayBeHeldOut)
	})
}

// eachKindInTurn has the worst card of each kind first, then the second worst, and so on.
func eachKindInTurn(cards []mine.Card) []mine.Card {
	var kinds [][]mine.Card
	for _, kind := range []string{mine.Correction, mine.Loop, mine.FailingTool, mine.Idle} {
		kinds = append(kinds, slices.DeleteFunc(slices.Clone(cards), func(c mine.Card) bool { return c.Kind != kind }))
	}
	return inTurn(kinds)
}

// exchangesOf come from conversations that are shown anyway, so they make no more of them seen.
func exchangesOf(ids []string, conversations map[string]*conversation) [][]mine.Quote {
	var lists [][][]mine.Quote
	for _, id := range ids {
		lists = append(lists, conversations[id].exchanges)
	}
	return inTurn(lists)
}

// inTurn takes the first of each list, then the second of each, and so on.
func inTurn[T any](lists [][]T) (all []T) {
	for n := 0; slices.ContainsFunc(lists, func(list []T) bool { return n < len(list) }); n++ {
		for _, list := range lists {
			if n < len(list) {
				all = append(all, list[n])
			}
		}
	}
	return all
}

// passage cleans each text before it shortens it, since a secret that is cut may no longer be recognised.
func passage(place, about string, quotes []mine.Quote, clean func(string) string) *Source {
	var out strings.Builder
	for _, q := range quotes {
		speaker := q.Author
		if q.Type == cell.ToolCall {
			speaker += " calls " + proposer.Spelt(text.Head(clean(q.Tool), 64))
		}
		fmt.Fprintf(&out, "%s: %s\n", speaker, proposer.Spelt(proposer.Ends(clean(q.Text), quoteLength)))
	}
	return &Source{Place: place, about: about, text: out.String(), prints: printsOfQuotes(quotes)}
}

func printsOfQuotes(quotes []mine.Quote) (prints []uint64) {
	var saidBefore string // by the person
	for _, q := range quotes {
		prints = append(prints, plan.ConversationPrint(q.Conversation))
		if q.Author != logs.Person {
			continue
		}
		prints = append(prints, plan.MessagePrint(q.Text))
		if saidBefore != "" {
			prints = append(prints, plan.SequelPrint(saidBefore, q.Text))
		}
		saidBefore = q.Text
	}
	return prints
}

func conversationsSeen(summary mine.Summary, ids []string, prints ledger.Inputs) *Seen {
	seen := &Seen{Unit: "conversation"}
	for _, id := range ids {
		if prints.Has(plan.ConversationPrint(id)) {
			seen.Shown++
		}
	}
	for _, n := range summary.Conversations {
		seen.Fresh += n
	}
	seen.Fresh -= seen.Shown
	return seen
}
