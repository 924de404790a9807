// Package report puts a run before people: as a page, as Markdown and as JUnit XML.
//
// Start with [Open]. A report decides nothing and takes no lock. Every number in
// it has its stamps beside it, and whatever a user or a model wrote stays text.
package report

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A Run is what a report is made from.
type Run struct {
	Record *results.Record
	Dir    string
	// Notes say where the folder does not tell the whole story.
	Notes []string

	header        results.Header // empty without a journal
	outsideLedger bool           // only record.json shows the verdict
}

// Open reads the run that a user named. The record is the ledger's wherever the ledger has
// one. If the run's folder is gone, the report has no cells.
func Open(path string) (*Run, error) {
	s, err := store.Summarize(path)
	if err != nil {
		return nil, err
	}
	return Of(s), nil
}

// Of is the run that a summary tells of.
func Of(s *store.Summary) *Run {
	r := &Run{Record: s.Record, Dir: s.Dir, Notes: notesOn(s), header: s.Header}
	r.outsideLedger = s.Unended || s.Unchecked
	r.withdraw(store.NotUpheld(s.Ledger, s.Record))
	r.Notes = append(r.Notes, Contradictions(s.Ledger, s.Header.ID)...)
	return r
}

// ForScripts is the record with all that a page says beside it, since a script reads nothing else.
func ForScripts(r *Run) *results.Record {
	rec := *r.Record
	if r.outsideLedger {
		rec = *OutsideLedger(&rec)
	}
	rec.Warnings = slices.Concat(rec.Warnings, r.Notes)
	return &rec
}

func notesOn(s *store.Summary) (notes []string) {
	switch {
	case s.Gone:
		notes = append(notes, "The run's record.json is gone, so this is the ledger's record of it.")
	case s.Unended:
		notes = append(notes, "The ledger has this run's start and no ending, so only record.json shows this verdict.")
	case s.Unchecked:
		notes = append(notes, "No ledger was found that has this run, so only record.json shows this verdict.")
	case len(s.Differences) > 0:
		notes = append(notes, "The run's record.json differs from the ledger, so this is the ledger's record of it.")
		notes = append(notes, nameDifferences(s.Differences)...)
	}
	if s.LaterHold != nil {
		const later = "A later try at this run was %s. Its record is in held/, inside the run's folder."
		notes = append(notes, fmt.Sprintf(later, s.LaterHold.Verdict))
	}
	return notes
}

// nameDifferences gives a note for each of the first few, and counts the rest.
func nameDifferences(all []differ.Difference) (notes []string) {
	const most = 5
	for _, d := range all[:min(len(all), most)] {
		note := fmt.Sprintf("In record.json, %s is %s, and the ledger has %s.", d.Field, d.Found, d.Expected)
		notes = append(notes, note)
	}
	if len(all) > most {
		notes = append(notes, fmt.Sprintf("It differs in %s.", text.Count(len(all)-most, "more field")))
	}
	return notes
}
