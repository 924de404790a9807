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
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// Export writes the slips to ask as a CSV file, and returns how many.
func (d *Desk) Export(path string) (int, error) {
	if disk.Exists(path) {
		return 0, fault.At(text.Path(path), "is there already, and may hold labels").Hint("import it, or name another file")
	}
	slips, header := d.ToAsk(), []string{"id", "question"}
	for _, s := range slips {
		for _, field := range s.Rubric.Fields {
			if !slices.Contains(header, field) {
				header = append(header, field)
			}
		}
	}
	header = append(header, "choices", "label", "reason")
	return len(slips), disk.Stream(path, func(w io.Writer) error {
		if _, err := io.WriteString(w, "\ufeff"); err != nil { // or Excel misreads UTF-8
			return err
		}
		sheet := csv.NewWriter(w)
		err := sheet.Write(header)
		for _, s := range slips {
			fields, unread := d.Show(s)
			row := make([]string, len(header))
			row[0], row[1], row[len(row)-3] = s.Ticket, text.NoFormula(s.Rubric.Question), text.NoFormula(strings.Join(s.Rubric.Names(), " | "))
			for _, f := range fields {
				row[slices.Index(header, f.Name)] = text.NoFormula(f.Text)
			}
			if err = errors.Join(err, unread, sheet.Write(row)); err != nil {
				return err
			}
		}
		sheet.Flush()
		return errors.Join(err, sheet.Error())
	})
}

// Import stores the labels of a file that Export wrote: all of them, or none if any row is wrong.
func (d *Desk) Import(path string) error {
	content, err := text.Read(path, limit.CasesFile)
	if err != nil {
		return err
	} else if strings.HasPrefix(content, "PK") {
		return fault.At(text.Path(path), "is a workbook").Hint("save it as CSV")
	}
	rows, err := table.ParseDelimited(text.Path(path), content, table.Options{Columns: []string{"id", "label", "reason"}, Ragged: true})
	if err != nil {
		return err
	}
	byTicket := map[string]*Slip{}
	for _, s := range d.Slips {
		byTicket[s.Ticket] = s
	}
	var order []*Slip
	var mistakes []error
	answers := map[*Slip][2]string{}
	for _, row := range rows {
		s, label, mistake := d.readRow(row, byTicket)
		if earlier, again := answers[s]; mistake == nil && again && label != "" && earlier[0] != label {
			mistake = fault.New("an earlier row gives %s another label", s.Ticket).Hint("keep one")
		}
		if reason, _ := row.Text("reason"); mistake != nil {
			mistake.Place, mistakes = row.Place, append(mistakes, mistake)
		} else if label != "" {
			order, answers[s] = append(order, s), [2]string{label, strings.TrimSpace(reason)}
		}
	}
	if n := len(mistakes); n > 0 {
		return errors.Join(append(mistakes[:min(n, 5)], fault.New("nothing was imported, as %s must be mended", text.Count(n, "row")))...)
	}
	for _, s := range order {
		if err := d.Save(s, answers[s][0], answers[s][1]); err != nil {
			return err
		}
	}
	return nil
}

func (d *Desk) readRow(row table.Row, byTicket map[string]*Slip) (s *Slip, label string, mistake *fault.Error) {
	id, hasID := row.Text("id")
	written, hasLabel := row.Text("label")
	if !hasID || !hasLabel {
		return nil, "", fault.New("has no id or no label column").Hint("keep the header that --export wrote")
	} else if written = strings.TrimSpace(written); written == "" {
		return nil, "", nil
	}
	if s = byTicket[strings.TrimSpace(id)]; s == nil {
		return nil, "", fault.New("the id %s is not of this run: the row is another run's, or is stale, as its cell or rubric has changed", text.Excerpt(id)).
			Hint("export again, and label that file")
	}
	known, ok := s.Rubric.Find(written)
	if !ok {
		known, ok = s.Rubric.Find(strings.TrimPrefix(written, "'"))
	}
	if !ok {
		return nil, "", fault.New("%s is not a label", text.Excerpt(written)).Hint("write one of %s, or leave it empty", text.List(s.Rubric.Names(), 20))
	}
	return s, known.Name, d.Allow(s, known.Name)
}
