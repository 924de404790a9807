package table

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
)

// titleRows is how far down a header may stand.
const titleRows = 10

// findHeader picks the delimiter and the row under which the most of the wanted
// columns appear, and returns a reader that stands after that row.
func findHeader(name, content string, wanted []string) (best records, header []string) {
	delimiters, start := likelyDelimiters(name, content)
	mostFound := -1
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
			found := countWanted(fields, wanted)
			widerFirstRow := row == 0 && len(fields) > len(header)
			if found > mostFound || found == mostFound && widerFirstRow {
				mostFound = found
				header = trimmed(fields)
				best = r
				best.spaced = delimiter != '\t' && spaced(fields)
			}
		}
	}
	best.reader = nil // it has read on past the header
	return best, header
}

// likelyDelimiters returns those to try, the likeliest first, and where the rows start.
func likelyDelimiters(name, content string) (delimiters string, start int) {
	// Excel declares its delimiter on a line such as "sep=;".
	line, _, _ := strings.Cut(content, "\n")
	declared, declares := strings.CutPrefix(line, "sep=")
	if declares && len(declared) == 1 && !strings.ContainsAny(declared, "\"\r\x00\ufffd") {
		return declared, len(line)
	}
	if strings.HasSuffix(strings.ToLower(name), ".tsv") {
		return "\t,;|", 0
	}
	return ",;\t|", 0
}

func countWanted(fields, wanted []string) (found int) {
	for _, column := range headings(fields, wanted) {
		if hasHeading(fields, column) {
			found++
		}
	}
	return found
}

func hasHeading(fields []string, column string) bool {
	return slices.ContainsFunc(fields, func(f string) bool { return Plain(f) == Plain(column) })
}

// headings are the columns under which the wanted names would be found: meta for meta.topic,
// unless the fields have that whole name.
func headings(fields, wanted []string) []string {
	columns := slices.Clone(wanted)
	for i, name := range wanted {
		if first, _, dotted := strings.Cut(name, "."); dotted && !hasHeading(fields, name) {
			columns[i] = first
		}
	}
	return columns
}

// spaced reports whether a header was typed as "a, b", which shows that the space belongs to the delimiter.
func spaced(fields []string) bool {
	tight := func(f string) bool { return !strings.HasPrefix(f, " ") }
	return len(fields) > 1 && !slices.ContainsFunc(fields[1:], tight)
}

// respell lets Answer do for answer, since spreadsheets capitalise.
func respell(written, wanted []string) []string {
	header := slices.Clone(written)
	wanted = headings(written, wanted)
	for _, column := range wanted {
		same := func(h string) bool { return strings.EqualFold(h, column) && !slices.Contains(wanted, h) }
		if i := slices.IndexFunc(header, same); i >= 0 && !slices.Contains(header, column) {
			header[i] = column
		}
	}
	return header
}

func distinct(place string, header []string) error {
	for i, column := range header {
		if column != "" && slices.Index(header, column) < i {
			return fault.At(place, "two columns are named %q", column).Hint("rename one of them")
		}
	}
	return nil
}

// repeats reports whether a row is the header again.
func repeats(fields, header []string) bool {
	same := func(field, column string) bool { return strings.TrimSpace(field) == column }
	return len(header) > 1 && slices.EqualFunc(fields, header, same)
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
