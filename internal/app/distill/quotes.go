package distill

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/text"
)

// A Quotation is what a role said that a source has in it.
type Quotation struct {
	Role   string `json:"role"`
	Source string `json:"source"`
	Text   string `json:"text"`
	// Dropped says why it shows nothing. It is empty for a true one.
	Dropped string `json:"dropped,omitempty"`
}

// shortestQuotation is in characters. Fewer are found in any source by chance.
const shortestQuotation = 12

// labels are masterwork's own words in a source, which show nothing of what happened.
var labels = regexp.MustCompile(`\b(user|assistant|tool|system|person|injected|note):|assistant calls|` +
	`score on [^\s:]+: \S*|\(\d+ events left out\)|\[(secret|email|key|cut)\]|"`)

// whyUntrue checks a quotation against the sources that its role was shown, and returns "" if it stands.
// Only spacing may differ. A source spells its texts as JSON, so a quotation may be spelt either way.
func whyUntrue(q quoted, sources []*Source) string {
	i := slices.IndexFunc(sources, func(s *Source) bool { return s.ID == q.Source })
	if i < 0 {
		return "its role was shown no such source"
	}
	words, source := text.Squeeze(q.Text), text.Squeeze(sources[i].text)
	spelt := proposer.Spelt(words)
	if !strings.Contains(source, words) && !strings.Contains(source, spelt[1:len(spelt)-1]) {
		return "it is not in that source"
	}
	if utf8.RuneCountInString(text.Squeeze(labels.ReplaceAllString(words, ""))) < shortestQuotation {
		return "it is too slight to show anything"
	}
	return ""
}
