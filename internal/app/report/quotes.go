package report

import (
	"regexp"

	"github.com/masterwork/masterwork/results"
)

// These match what a warning quotes of a cell: its case, its reply, or what a program said of them.
// They go by the wording, since a stored record has its warnings only as texts.
var (
	// example runs from the words that bring one in to the warning's end.
	example = regexp.MustCompile(`(?s)(\n|; the first[: ]|, as it ends with |\. For one: |\. [^\n]* replied ").*`)
	// onlyReply stands in the middle of its warning.
	onlyReply = regexp.MustCompile(`(are the same text), "(?:[^"\\]|\\.)*"`)
)

// WithoutQuotes copies a record for a reader who may not see its cases. Its warnings then quote no case and no reply.
func WithoutQuotes(rec *results.Record) *results.Record {
	bare := *rec
	bare.Warnings = nil
	for _, warning := range rec.Warnings {
		warning = onlyReply.ReplaceAllString(warning, "$1")
		bare.Warnings = append(bare.Warnings, example.ReplaceAllString(warning, ""))
	}
	return &bare
}
