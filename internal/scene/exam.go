package scene

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// A Question is one row of an exam.
type Question struct {
	Fields []Field
	Label  string

	images  []imagefile.File
	swapped []Field // of a pair: Fields in the other order
}

// Images reads those that the row shows.
func (q Question) Images() ([]chat.Image, error) {
	images, err := readImages(q.images)
	return encodeImages(images), err
}

// ReadExam returns the rubric's exam, less any repeated rows, and its hash.
// It also leaves out a pair of identical replies, about which a judge is never asked.
func (r *Rubric) ReadExam() (exam []Question, hash string, err error) {
	columns := []string{"label"}
	for _, field := range r.Fields {
		columns = append(columns, field, strings.TrimPrefix(field, "case."))
	}
	read := r.question
	if r.Pairwise {
		read = r.pairQuestion
		columns = append(columns, columnsOfPairs()...)
	}
	rows, err := readRows(r.Exam, columns, nil, func(string, ...any) {})
	if err != nil {
		return nil, "", err
	}
	known := map[string]string{}
	finder := newImageFinder(r.dir, r.Exam, KnownImages{})
	var parts []string
	for _, row := range rows {
		q, err := read(row, finder)
		if err != nil {
			return nil, "", err
		}
		if slices.Equal(q.Fields, q.swapped) {
			continue
		}
		shown := seal.Hash(fmt.Sprintf("%q", q.Fields))
		earlier, repeated := known[shown]
		if repeated && earlier != q.Label {
			return nil, "", fault.At(row.Place, "shows the judge the same as an earlier row, under another label").
				Hint("fix one, or add the field that tells them apart to the rubric")
		}
		if !repeated {
			known[shown] = q.Label
			if r.Pairwise {
				known[seal.Hash(fmt.Sprintf("%q", q.swapped))] = Swapped(q.Label)
			}
			exam = append(exam, q)
			parts = append(parts, shown+q.Label)
		}
	}
	if len(exam) == 0 {
		return nil, "", fault.At(r.Exam.Place, "has the same two replies in every row").
			Hint("add rows whose replies differ")
	}
	// A pair is asked in both orders, so only a tie has the same answer in each.
	first := exam[0].Label
	varies := r.Pairwise && first != Tie
	if !varies && !slices.ContainsFunc(exam, func(q Question) bool { return q.Label != first }) {
		const oneLabel = "every row has the label %s, so a judge could pass without reading"
		return nil, "", fault.At(r.Exam.Place, oneLabel, first).Hint("add rows with the other labels")
	}
	slices.Sort(parts)
	return exam, seal.Hash(parts...), nil
}

func (r *Rubric) question(row table.Row, finder imageFinder) (q Question, err error) {
	written, _ := row.Text("label")
	label, ok := r.Find(written)
	if !ok {
		const unknown = "the column label holds %s, which is not one of the rubric's"
		return q, fault.At(row.Place, unknown, text.Excerpt(written)).
			Hint("write one of %s", text.List(r.Names(), 20))
	}
	for _, name := range r.Fields {
		f, err := q.read(row, name, name, finder)
		if err != nil {
			return q, err
		}
		q.Fields = append(q.Fields, f)
	}
	q.Label = label.Name
	return q, nil
}

// read takes a field from a column of the question's row, and keeps any images that it names.
func (q *Question) read(row table.Row, name, column string, finder imageFinder) (f Field, err error) {
	if _, present := row.Lookup(column); present && name == ImagesField {
		q.images, err = finder.in(row, column)
		return Field{name, strings.Join(imagefile.Names(q.images), "\n")}, err
	}
	ofCase := strings.TrimPrefix(column, "case.")
	if err := cmp.Or(refuseUnread(row, column), refuseUnread(row, ofCase)); err != nil {
		return f, err
	}
	value, present := row.Text(column)
	if !present {
		value, present = row.Text(ofCase)
	}
	if !present {
		return f, fault.At(row.Place, "has no column %q, which is a field of the rubric", name).
			Hint("%s", row.Suggest(name))
	}
	var events []cell.Event
	if name == "events" && json.Unmarshal([]byte(value), &events) == nil {
		value = Transcript(events)
	}
	return Field{name, value}, nil
}
