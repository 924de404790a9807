package labelling

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/label"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

// undoneKey is the parameter that says that the slip's answer was just taken back.
const undoneKey = "undone"

// A page is all that labelling.html shows.
type page struct {
	Run *catalog.Run
	// Decided is set when the run has its verdict, and Audits when people's labels are to check a model's.
	Decided, Audits bool
	// Desk is nil unless the run can be labelled, and Slip if nothing waits.
	Desk *label.SharedDesk
	Slip *label.Slip
	// Given and Reason are the answer that came with the request. They are shown if Problem kept it from being saved.
	Given, Reason string
	Problem       *web.Problem

	// Shared are the fields of a cell, or those that a pair has in common. Replies has the rest of a pair, by place.
	Shared  []field
	Replies map[string][]field
	Choices []choice

	Labelled int
	// Next is the address of the next slip that waits, or empty.
	Next string
	// Undo is the answer that the page offers to take back, or nil.
	Undo   *label.Tentative
	Undone bool

	request *web.Request
}

// A field has a text, or the addresses of some images.
type field struct {
	Name, Text string
	Images     []string
}

func (p *page) open(d *desks, ticket string) (err error) {
	switch {
	case p.Run.Elsewhere != "":
		return fault.New("the run's folder is not in the folder of runs that the viewer shows").
			Hint("%s", text.Command("view", text.Path(p.Run.Elsewhere)))
	case p.Run.Dir == "":
		return fault.New("the run's folder is gone, and its replies with it").Hint("put the folder back among the runs")
	case p.Run.OwnFiles() != nil:
		return p.Run.OwnFiles()
	case p.Run.Record == nil:
		return fault.New("the run has not asked for labels yet").
			Hint("let it play its cells; if it was stopped, the same masterwork run resumes it")
	case p.Run.Ledger != nil && !p.Run.Open() && p.request.Method != http.MethodPost:
		return p.noteVerdict()
	}
	p.Desk, err = d.of(p.Run.Dir)
	if err != nil {
		return err
	}
	p.Decided, p.Audits = p.Desk.Decided(), p.Desk.Audits()
	if ticket == "" {
		return nil
	}
	p.Slip = p.Desk.Find(ticket)
	if p.Slip == nil {
		return noSuchSlip()
	}
	return nil
}

// noteVerdict needs no desk, so it holds for a run whose spec has changed since, and reads no cell.
func (p *page) noteVerdict() error {
	rec := p.Run.Record
	p.Audits = len(rec.Audits) > 0
	p.Decided = p.Audits || rec.Hashes["judge"] == cell.Human
	if !p.Decided {
		return label.NotForPeople(p.Run.Dir, rec)
	}
	return nil
}

// fill takes the first slip that waits, if the request named none.
func (p *page) fill() {
	if p.Desk == nil || p.Decided {
		return
	}
	for _, s := range p.Desk.Slips() {
		if s.Label != "" {
			p.Labelled++
		}
	}
	if p.Slip == nil {
		// A reason belongs to the slip that it was written for.
		p.Slip, p.Reason = p.nextWaiting(), ""
	}
	p.offerUndo()
	if p.Slip == nil {
		return
	}
	if next := p.nextWaiting(); next != nil {
		p.Next = p.address(next)
	}
	p.Undone = p.request.Param(undoneKey) != "" && p.Slip.Label == ""
	if err := p.addFields(); err != nil {
		p.Problem = cmp.Or(p.Problem, new(web.ProblemOf(err)))
		return
	}
	if p.Slip.Label == "" {
		p.offerChoices()
	}
}

// offerChoices offers none if no answer could be saved.
func (p *page) offerChoices() {
	if err := p.Desk.Writable(); err != nil {
		p.Problem = cmp.Or(p.Problem, new(web.ProblemOf(err)))
		return
	}
	p.Choices = choicesOf(p.Slip.Rubric)
	if p.Given == "" {
		p.Reason = p.Desk.WithdrawnReason(p.Slip)
	}
}

// nextWaiting goes round from the page's slip, so those that were skipped come last. It is nil if no other waits.
func (p *page) nextWaiting() *label.Slip {
	slips := p.Desk.Slips()
	at := slices.Index(slips, p.Slip)
	for n := range slips {
		if s := slips[(at+1+n)%len(slips)]; s.Label == "" && s != p.Slip {
			return s
		}
	}
	return nil
}

// offerUndo takes the latest answer. On a slip that has a label, it takes that slip's or none.
func (p *page) offerUndo() {
	for _, answer := range p.Desk.Tentative() {
		if p.Slip == nil || p.Slip.Label == "" || answer.Slip == p.Slip {
			p.Undo = &answer
		}
	}
}

func (p *page) addFields() error {
	fields, err := p.Desk.Show(p.Slip)
	if err != nil {
		return err
	}
	p.Replies = map[string][]field{}
	for _, f := range fields {
		shown, err := p.fieldOf(f)
		if err != nil {
			return err
		}
		name, place := p.placeOf(f)
		shown.Name = name
		if place == "" {
			p.Shared = append(p.Shared, shown)
		} else {
			p.Replies[place] = append(p.Replies[place], shown)
		}
	}
	return nil
}

// fieldOf fails if an image is gone, since a label must not be given without it.
func (p *page) fieldOf(f scene.Field) (shown field, err error) {
	if f.Name != scene.ImagesField {
		return field{Text: strings.TrimSpace(f.Text)}, nil
	}
	for n, name := range f.Images() {
		if _, err := p.Desk.Image(name); err != nil {
			return shown, err
		}
		address := p.request.Link(p.Address()+"/image", "ticket", p.Slip.Ticket, "number", n+1)
		shown.Images = append(shown.Images, address)
	}
	return shown, nil
}

// placeOf parts a name such as text_2. The place is empty for a field that is no one reply's of a pair.
func (p *page) placeOf(f scene.Field) (name, place string) {
	if slices.Contains(p.Slip.Rubric.Fields, f.Name) {
		return f.Name, ""
	}
	name, place, _ = strings.Cut(f.Name, "_")
	return name, place
}

// Address is the page's own, with no slip named.
func (p *page) Address() string { return p.Run.Address() + "/label" }

// address is that of a slip, which may be nil.
func (p *page) address(s *label.Slip, params ...any) string {
	if s == nil {
		return p.Address()
	}
	return p.request.Link(p.Address(), append(params, "ticket", s.Ticket)...)
}

// Words are those on the button that gave a slip its label.
func (p *page) Words(s *label.Slip) string {
	for _, c := range choicesOf(s.Rubric) {
		if c.Label == s.Label {
			return c.Words
		}
	}
	return s.Label
}

// Command is the one that goes on with the run.
func (p *page) Command() string { return text.Command(p.Desk.Again()...) }

// Relabel is the command that replaces labels.
func (p *page) Relabel() string { return text.Command("label", text.Path(p.Run.Dir), "--relabel") }
