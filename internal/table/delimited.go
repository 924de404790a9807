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

// titleRows is how far down a header may stand.
const titleRows = 10

// ParseDelimited reads CSV or TSV. The content shows which delimiter it has.
func ParseDelimited(name, content string, opt Options) ([]Row, error) {
	r, header := findHeader(name, content, opt.Columns)
	written := slices.Clone(header)
	for _, column := range opt.Columns {
		// Spreadsheets capitalise: Answer will do for answer.
		same := func(h string) bool { return strings.EqualFold(h, column) && !slices.Contains(opt.Columns, h) }
		if i := slices.IndexFunc(header, same); i >= 0 && !slices.Contains(header, column) {
			header[i] = column
		}
	}
	for i, column := range header {
		if column != "" && slices.Index(header, column) < i {
			return nil, fault.At(r.place, "two columns are named %q", column).Hint("rename one of them")
		}
	}
	var rows []Row
	for {
		fields, err := r.read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		for opt.Ragged && len(fields) < len(header) {
			fields = append(fields, "")
		}
		if len(fields) < len(named(header)) || len(fields) > len(header) && !blank(fields[len(header):]) {
			return nil, fault.At(r.place, "the row has %d fields and the header has %d", len(fields), len(header)).
				Hint(`put a field that holds %q or a line break in "double quotes", and give every row all its fields`, r.delimiter)
		}
		if len(written) > 1 && slices.Equal(trimmed(fields), written) {
			continue // files joined end to end repeat their header
		}
		row := Row{Place: r.place, Values: make(map[string]any, len(header))}
		for i, column := range named(header) {
			if column != "" {
				row.Values[column] = fields[i]
			}
		}
		rows = append(rows, row)
	}
}

// findHeader picks the delimiter and the row under which the most of the wanted
// columns appear, and returns a reader that stands after that row.
func findHeader(name, content string, wanted []string) (best records, header []string) {
	delimiters, start := ",;\t|", 0
	if line, _, _ := strings.Cut(content, "\n"); len(line) == 5 && strings.HasPrefix(line, "sep=") && !strings.ContainsAny(line[4:], "\"\r\x00\ufffd") {
		delimiters, start = line[4:], len(line) // Excel's own declaration
	} else if strings.HasSuffix(strings.ToLower(name), ".tsv") {
		delimiters = "\t,;|"
	}
	mostFound, widest := -1, 0
	for _, delimiter := range delimiters {
		r := records{lines: lines{name: name, content: content}, delimiter: delimiter, offset: start}
		if best.delimiter == 0 {
			best = r
		}
		for row := range titleRows {
			fields, err := r.read()
			if err != nil {
				break
			}
			// A header typed as "a, b" shows that the space belongs to the delimiter.
			spaced := len(fields) > 1 && delimiter != '\t' && !slices.ContainsFunc(fields[1:], func(f string) bool { return !strings.HasPrefix(f, " ") })
			fields = trimmed(fields)
			found := 0
			for _, column := range wanted {
				if slices.ContainsFunc(fields, func(f string) bool { return Plain(f) == Plain(column) }) {
					found++
				}
			}
			if found > mostFound || found == mostFound && row == 0 && len(fields) > widest {
				best, header, mostFound, widest = r, fields, found, len(fields)
				best.spaced = spaced
			}
		}
	}
	best.reader = nil // it has read on past the header
	return best, header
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
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = r.delimiter, -1, r.spaced
	return reader
}

func (r *records) read() ([]string, error) {
	for {
		content := r.lines.content
		if r.reader == nil {
			r.reader, r.base = r.open(content[r.offset:]), r.offset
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
	r.reader, r.offset = nil, start+len(line)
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

// named is the header without the empty columns that spreadsheets add at its end.
func named(header []string) []string {
	for len(header) > 0 && header[len(header)-1] == "" {
		header = header[:len(header)-1]
	}
	return header
}

func trimmed(fields []string) []string {
	out := make([]string, len(fields))
	for i, f := range fields {
		out[i] = strings.TrimSpace(f)
	}
	return out
}

func blank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(f string) bool { return strings.TrimSpace(f) != "" })
}
