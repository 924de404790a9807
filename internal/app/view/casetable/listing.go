package casetable

import (
	"html/template"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/view/casecache"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/verdict"
)

const perPage = 50

// A Listing is a table of cases with its filters. It is rendered once.
type Listing struct {
	// Cases has the rows that the pairs name.
	Cases *casecache.Cases
	// Pairs are in the order of their ids.
	Pairs []caselist.Pair
	Axis  verdict.Axis
	// Sides are the arms of Before and After. A run of one arm has only the first.
	Sides []Side
	// Notes stand above the table.
	Notes []string
	// Colourless leaves worse and better in words alone.
	Colourless bool
	// Search marks the rows that have a phrase.
	Search func(phrase string) ([]bool, error)
	// Links gives the address that a row's name leads to, and any further links.
	Links func(row int) (string, []Link)

	// Problems are about files without which the table still stands.
	Problems []web.Problem
}

// A Side is one arm's column.
type Side struct {
	// Key stands for it in an address.
	Key, Name string
	Stamps    []string
	// Mean is over the cases that pass the filters, and that have a score on every side.
	Mean string
}

// A Link leads to another view of a case.
type Link struct{ Label, Address string }

// Paired reports whether there are two sides.
func (l *Listing) Paired() bool { return len(l.Sides) > 1 }

func (l *Listing) report(err error) {
	if err != nil {
		l.Problems = append(l.Problems, web.ProblemOf(err))
	}
}

// A listingPage is all that the template "listing" shows.
type listingPage struct {
	*Listing
	Form *Form
	// Refusal says what is wrong with the filters. There are then no rows.
	Refusal *web.Problem
	Tallies []tally
	Rows    []row
	Pager   web.Pager
}

// A tally counts the cases that went one way, and links to them.
type tally struct {
	Sign, Label, Address string
	Count                int
	Current              bool
}

// Render filters the pairs as the form's address asks, and shows one page of them.
func (l *Listing) Render(f *Form) (template.HTML, error) {
	page := &listingPage{Listing: l, Form: f}
	pairs, tallies, err := l.arrange(f)
	if err != nil {
		return "", err
	}
	page.Tallies = tallies
	if f.isRefused() {
		page.Refusal = new(web.ProblemOf(f.problem))
		return tmpl.Render("listing", page)
	}
	l.addMeans(pairs)
	page.Pager = f.Pager(len(pairs), perPage)
	page.Pager.Previous, page.Pager.Next = anchored(page.Pager.Previous), anchored(page.Pager.Next)
	page.Rows = l.rows(pairs[page.Pager.From:page.Pager.To])
	for i := range page.Rows {
		row := &page.Rows[i]
		row.Address = placed(row.Address, f.Request, page.Pager.First()+i, len(pairs))
	}
	l.Notes = append(l.Notes, l.explanations(pairs)...)
	return tmpl.Render("listing", page)
}

// arrange filters and sorts the pairs. It counts them before the filter by change.
func (l *Listing) arrange(f *Form) ([]caselist.Pair, []tally, error) {
	change := l.chooseChange(f)
	pairs, err := l.filter(f)
	if err != nil {
		return nil, nil, err
	}
	tallies := l.tallies(f, pairs, change)
	if change != "" {
		pairs = keep(pairs, changes[change])
	}
	l.sort(f, pairs)
	return pairs, tallies, nil
}

// anchored makes an address open at the cases, and not at the top of their page.
func anchored(address string) string {
	if address == "" {
		return ""
	}
	return address + "#cases"
}

func (l *Listing) tallies(f *Form, pairs []caselist.Pair, chosen string) []tally {
	if !l.Paired() {
		return nil
	}
	of := func(sign, label, change string, count int) tally {
		return tally{sign, label, anchored(f.With("score", change)), count, change == chosen}
	}
	n := caselist.Count(pairs)
	tallies := []tally{
		of("", "in all", "", len(pairs)),
		of(worseSign, "worse", "worse", n.Worse),
		of(sameSign, "same", "same", n.Same),
		of(betterSign, "better", "better", n.Better),
		of("", "changed", "changed", n.Worse+n.Better),
	}
	if n.Unscored > 0 {
		address := anchored(f.With("score", "", "status", "unscored"))
		tallies = append(tallies, tally{Label: "with no score", Address: address, Count: n.Unscored})
	}
	return tallies
}

func (l *Listing) addMeans(pairs []caselist.Pair) {
	var sums [2]float64
	cases := 0.0
	for i := range pairs {
		if p := &pairs[i]; p.Known() || !l.Paired() && p.Before.Known() {
			sums[0] += p.Before.Mean
			sums[1] += p.After.Mean
			cases++
		}
	}
	if cases == 0 {
		return
	}
	for i := range l.Sides {
		l.Sides[i].Mean = conclude.Amount(sums[i]/cases, false)
	}
}

// explanations say how to read the scores.
func (l *Listing) explanations(pairs []caselist.Pair) (notes []string) {
	hasSeeds, hasFailures := false, false
	for i := range pairs {
		before, after := &pairs[i].Before, &pairs[i].After
		hasSeeds = hasSeeds || before.Played > 1 || after.Played > 1
		hasFailures = hasFailures || before.Failed+after.Failed > 0
	}
	if l.Axis.Better == "lower" {
		notes = append(notes, "Lower is better.")
	}
	if l.Axis.Pairwise {
		notes = append(notes, "A score is the arm's share of the judge's votes.")
	}
	switch {
	case l.Axis.Pass.Tries() > 0:
		notes = append(notes, "A score is the mean of the case's single tries, and not the chance that the axis gives.")
	case hasSeeds:
		notes = append(notes, "A score is the mean over the case's seeds.")
	}
	if hasFailures && caselist.FailsAsWorst(l.Axis) {
		notes = append(notes, "A cell that failed counts here as the worst score.")
	}
	return notes
}
