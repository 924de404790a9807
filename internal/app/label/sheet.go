package label

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// Export writes the slips to ask as a CSV file, and returns how many.
func (d *Desk) Export(path string) (int, error) {
	if disk.Exists(path) {
		return 0, fault.At(text.Path(path), "is there already, and may contain labels").
			Hint("import it, or name another file")
	}
	slips := d.ToAsk()
	header := []string{"id", "question"}
	pathsOf := func(f scene.Field) (string, error) { return d.exportImages(f, path) }
	// This copies the images first, so that a missing one is not taken for a sheet that cannot be written.
	for _, s := range slips {
		fields, err := d.show(s, pathsOf)
		if err != nil {
			return 0, err
		}
		for _, f := range fields {
			header = text.AppendNew(header, f.Name)
		}
	}
	header = append(header, "choices", "label", "reason")
	return len(slips), disk.Stream(path, func(w io.Writer) error { return d.writeSheet(w, header, slips, pathsOf) })
}

func (d *Desk) writeSheet(w io.Writer, header []string, slips []*Slip, pathsOf imageSpeller) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // or Excel misreads UTF-8
		return err
	}
	sheet := csv.NewWriter(w)
	if err := sheet.Write(header); err != nil {
		return err
	}
	choices := len(header) - 3 // the label and the reason follow
	for _, s := range slips {
		fields, err := d.show(s, pathsOf)
		if err != nil {
			return err
		}
		row := make([]string, len(header))
		row[0] = s.Ticket
		row[1] = text.NoFormula(s.Rubric.Question)
		row[choices] = text.NoFormula(strings.Join(s.Rubric.Names(), " | "))
		for _, f := range fields {
			row[slices.Index(header, f.Name)] = text.NoFormula(f.Text)
		}
		if err := sheet.Write(row); err != nil {
			return err
		}
	}
	sheet.Flush()
	return sheet.Error()
}

// Import stores the labels of a file that Export wrote: all of them, or none if any row is wrong.
func (d *Desk) Import(path string) error {
	content, err := text.Read(path, limit.CasesFile)
	if err != nil {
		return err
	}
	if strings.HasPrefix(content, "PK") {
		return fault.At(text.Path(path), "is a workbook").Hint("save it as CSV")
	}
	options := table.Options{Columns: []string{"id", "label", "reason"}, Ragged: true}
	rows, err := table.ParseDelimited(text.Path(path), content, options)
	if err != nil {
		return err
	}
	answers, err := d.readAnswers(rows)
	if err != nil {
		return err
	}
	for _, a := range answers {
		if err := d.Save(a.slip, a.label, a.reason); err != nil {
			return err
		}
	}
	return nil
}

// An answer is what a sheet says of one slip.
type answer struct {
	slip          *Slip
	label, reason string
}

// readAnswers returns one answer for each slip that has a label, or the first few mistakes.
func (d *Desk) readAnswers(rows []table.Row) ([]*answer, error) {
	const mistakesShown = 5
	byTicket := map[string]*Slip{}
	for _, s := range d.Slips {
		byTicket[s.Ticket] = s
	}
	var answers []*answer
	var mistakes []error
	bySlip := map[*Slip]*answer{}
	for _, row := range rows {
		s, label, mistake := d.readRow(row, byTicket)
		earlier := bySlip[s]
		if mistake == nil && earlier != nil && earlier.label != label {
			mistake = fault.New("an earlier row gives %s another label", s.Ticket).Hint("keep one")
		}
		if mistake != nil {
			mistake.Place = row.Place
			mistakes = append(mistakes, mistake)
			continue
		}
		if s == nil {
			continue
		}
		if earlier == nil {
			bySlip[s] = &answer{slip: s, label: label}
			answers = append(answers, bySlip[s])
		}
		reason, _ := row.Text("reason")
		bySlip[s].reason = strings.TrimSpace(reason)
	}
	if n := len(mistakes); n > 0 {
		total := fault.New("nothing was imported, as %s must be fixed", text.Count(n, "row"))
		return nil, errors.Join(append(mistakes[:min(n, mistakesShown)], total)...)
	}
	return answers, nil
}

// readRow returns no slip for a row whose label is empty.
func (d *Desk) readRow(row table.Row, byTicket map[string]*Slip) (s *Slip, label string, mistake *fault.Error) {
	id, hasID := row.Text("id")
	written, hasLabel := row.Text("label")
	if !hasID || !hasLabel {
		return nil, "", fault.New("has no id or no label column").Hint("keep the header that --export wrote")
	}
	written = strings.TrimSpace(written)
	if written == "" {
		return nil, "", nil
	}
	s = byTicket[strings.TrimSpace(id)]
	if s == nil {
		const unknown = "the id %s is not in this run: the row is from another run, or its cell or rubric has changed"
		return nil, "", fault.New(unknown, text.Excerpt(id)).Hint("export again, and label that file")
	}
	known, ok := s.Rubric.Find(written)
	if !ok {
		known, ok = s.Rubric.Find(strings.TrimPrefix(written, "'"))
	}
	if !ok {
		return nil, "", fault.New("%s is not a label", text.Excerpt(written)).
			Hint("write one of %s, or leave it empty", text.List(s.Rubric.Names(), 20))
	}
	return s, known.Name, d.Allow(s, known.Name)
}
