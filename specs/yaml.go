package specs

import (
	"maps"
	"regexp"
	"slices"

	"github.com/masterwork/masterwork/internal/table"
)

// asWritten lets the text of a YAML value, and of all inside it, keep its spelling.
// As YAML evaluates them, the postal code 02134 is 1116 and the commit 12e3 is 1.2E+4.
func asWritten(n node) node {
	n.written = n.src.yaml.Get(n.path)
	return n
}

// expectations are the checks whose value is compared with a reply or a call.
var expectations = []string{"equals", "contains", "lacks", "one_of", "choice", "called", "never_called"}

var zeroPadded = regexp.MustCompile(`^[-+]?0\d`)

// expectingAsWritten is [asWritten] for the expected value of an axis, and for none of its other fields.
func expectingAsWritten(n node) node {
	fields, _ := asWritten(n).written.(map[string]any)
	expected := maps.Clone(fields)
	maps.DeleteFunc(expected, func(name string, _ any) bool { return !slices.Contains(expectations, name) })
	// Only its value matters to a number, and YAML gets that wrong only by reading 010 as octal.
	if number, _ := table.Text(fields["number"]); zeroPadded.MatchString(number) {
		expected["number"] = number
	}
	n.written = expected
	return n
}

// evaluated is the node as if its file were not YAML. Its mistakes are not reported.
func evaluated(n node) node {
	src := *n.src
	src.yaml = table.Row{}
	src.mistakes = nil
	n.src = &src
	return n
}
