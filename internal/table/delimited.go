package table

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
)

// ParseDelimited reads CSV or TSV. The content shows which delimiter it has.
func ParseDelimited(name, content string, opt Options) ([]Row, error) {
	r, written := findHeader(name, content, opt.Columns)
	header := respell(written, opt.Columns)
	if err := distinct(r.place, header); err != nil {
		return nil, err
	}
	columns := named(header)
	var rows []Row
	for {
		fields, err := r.read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		for opt.Ragged && len(fields) < len(header) {
			fields = append(fields, "")
		}
		tooLong := len(fields) > len(header) && !blank(fields[len(header):])
		if tooLong || len(fields) < len(columns) {
			return nil, fault.At(r.place, "the row has %d fields and the header has %d", len(fields), len(header)).
				Hint(`put a field that holds %q or a line break in "double quotes", and give every row all its fields`,
					r.delimiter)
		}
		if repeats(fields, written) {
			continue // files joined end to end repeat their header
		}
		row := Row{Place: r.place, Values: make(map[string]any, len(header))}
		for i, column := range columns {
			if column != "" {
				row.Values[column] = fields[i]
			}
		}
		rows = append(rows, row)
	}
}

// records reads the rows that are not blank.
type records struct {
	lines     lines
	delimiter rune
	spaced    bool
	offset    int    // where the next row starts
	place     string // of the row last read

	reader *csv.Reader
	base   int // where reader began
}

func (r *records) open(content string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = r.delimiter
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = r.spaced
	return reader
}

func (r *records) read() ([]string, error) {
	for {
		content := r.lines.content
		if r.reader == nil {
			r.reader = r.open(content[r.offset:])
			r.base = r.offset
		}
		start := len(content) - len(strings.TrimLeft(content[r.offset:], "\n"))
		r.place = r.lines.place(start)
		fields, err := r.reader.Read()
		r.offset = r.base + int(r.reader.InputOffset())
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			fields, err = r.forgive(start, broken)
		}
		switch {
		case err != nil:
			return nil, err
		case r.offset-start > limit.Case:
			return nil, tooLarge(r.place)
		case !blank(fields):
			return fields, nil
		}
	}
}

// forgive reads one line whose quotes are plain characters, as in `a 5" nail`.
// Reading a whole file that way would let one unclosed quote swallow rows.
func (r *records) forgive(start int, broken *csv.ParseError) ([]string, error) {
	line, _, _ := strings.Cut(r.lines.content[start:], "\n")
	r.reader = nil
	r.offset = start + len(line)
	if r.delimiter == '\t' {
		return strings.Split(line, "\t"), nil
	}
	if errors.Is(broken, csv.ErrBareQuote) && broken.Line == broken.StartLine {
		lazy := r.open(line)
		lazy.LazyQuotes = true
		return lazy.Read()
	}
	return nil, fault.At(r.place, "a quoted field is not closed, or has text after its closing quote").
		Hint(`inside a quoted field, write a quote twice: "a ""word"" here"`)
}

func blank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(f string) bool { return strings.TrimSpace(f) != "" })
}
