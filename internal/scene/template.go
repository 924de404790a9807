package scene

import (
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/table"
)

// A placeholder's name holds no quote, so JSON such as {{"a": 1}} is left alone.
var placeholder = regexp.MustCompile(`\{\{ *([^{}"'\s](?:[^{}"'\n]*[^{}"'\s])?) *\}\}`)

// A template is text with {{column}} in it. It is cut up once, so that whatever
// a case puts in is never read as a template.
type template struct {
	literals []string // one more than columns
	columns  []string
	// shown has, by place, how a column is shown if that is not as its text.
	shown map[int]func(table.Row) string
}

func parseTemplate(s string) (t template) {
	end := 0
	for _, m := range placeholder.FindAllStringSubmatchIndex(s, -1) {
		t.literals = append(t.literals, s[end:m[0]])
		t.columns = append(t.columns, s[m[2]:m[3]])
		end = m[1]
	}
	t.literals = append(t.literals, s[end:])
	return t
}

// showing returns the template with one column shown in another way.
func (t template) showing(column string, show func(table.Row) string) template {
	t.shown = map[int]func(table.Row) string{}
	for n, name := range t.columns {
		if name == column {
			t.shown[n] = show
		}
	}
	return t
}

func (t template) fill(row table.Row) string {
	return t.fillWith(row, func(s string) string { return s })
}

func (t template) fillWith(row table.Row, escape func(string) string) string {
	var out strings.Builder
	for i, literal := range t.literals {
		out.WriteString(literal)
		if show := t.shown[i]; show != nil {
			out.WriteString(escape(show(row)))
		} else if i < len(t.columns) {
			value, _ := row.Text(t.columns[i]) // loading has checked every column
			out.WriteString(escape(value))
		}
	}
	return out.String()
}
