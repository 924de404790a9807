// Package memory keeps facts, episodes and procedures for a model, behind two
// tools. Start with [Load]; then [Snapshot.Fork] for a cell, or [Snapshot.Open]
// for a store that lasts. Both give the same answers to the same calls, so what
// is served is what was measured.
package memory

import (
	"encoding/json"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

const day = 24 * time.Hour

// Settings tune a store.
type Settings struct {
	// HalfLife is by category: "fact", "episode" or "procedure". A missing one takes its default.
	HalfLife map[string]time.Duration
	// Results is the most entries that one recall returns, linked ones included.
	Results int
	// RetireAfter is how long a procedure may go unused.
	RetireAfter time.Duration
}

// Settled returns the settings with a default for each that is not above zero.
func (s Settings) Settled() Settings {
	halfLife := map[string]time.Duration{fact: 90 * day, episode: 14 * day, procedure: 60 * day}
	for category := range halfLife {
		if given := s.HalfLife[category]; given > 0 {
			halfLife[category] = given
		}
	}
	s.HalfLife = halfLife
	if s.Results <= 0 {
		s.Results = 5
	}
	if s.RetireAfter <= 0 {
		s.RetireAfter = 90 * day
	}
	return s
}

// Tools are those that [Store.Call] answers.
var Tools = []chat.Tool{{
	Name:        "remember",
	Description: "Save something for later. Usually text is enough. To change a saved entry, give its id.",
	Parameters: json.RawMessage(`{"type":"object","properties":{` +
		`"text":{"type":"string","description":"What to save, complete in itself."},` +
		`"category":{"type":"string","enum":["fact","episode","procedure"],` +
		`"description":"fact (the default), episode (what happened) or procedure (how to do something)."},` +
		`"tried":{"type":"string","description":"Episode: what was tried."},` +
		`"decided":{"type":"string","description":"Episode: what was decided."},` +
		`"learned":{"type":"string","description":"Episode: what was learned."},` +
		`"links":{"type":"array","items":{"type":"string"},"description":"Ids of related entries."},` +
		`"pinned":{"type":"boolean","description":"true keeps a fact always in view; false with an id unpins it."},` +
		`"id":{"type":"string","description":"Only to change a saved entry. With text, replaces its text."},` +
		`"outcome":{"type":"string","enum":["worked","failed"],"description":"With a procedure's id: how it went."}}}`),
}, {
	Name:        "recall",
	Description: "Search saved facts, episodes and procedures.",
	Parameters: json.RawMessage(`{"type":"object","properties":{` +
		`"query":{"type":"string","description":"Words to look for, or an id."}},"required":["query"]}`),
}}
