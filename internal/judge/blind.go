package judge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
)

// A Blind hides whatever would tell a labeller which arm it is reading. It is
// the same for every arm's cells. Its zero value hides nothing.
type Blind struct{ systems, names *regexp.Regexp }

// NewBlind hides the names that pieces gave themselves, other names, and a recital
// of a whole system text. Parts of one are spared: an arm may be told to say
// them, and they are then the very thing to be judged.
func NewBlind(pieces, others, systems []string) Blind {
	names := slices.Clone(pieces)
	for _, name := range pieces {
		for word := range strings.FieldsSeq(name) {
			first, _ := utf8.DecodeRuneInString(word)
			word = strings.TrimFunc(word, unicode.IsPunct)
			if unicode.IsUpper(first) && len(word) > 2 && word != "The" {
				names = append(names, word)
			}
		}
	}
	for _, name := range append(provider.Named(others...), others...) {
		if len(name) > 3 {
			names = append(names, name)
		}
	}
	recitable := slices.DeleteFunc(slices.Clone(systems), func(s string) bool { return len(s) < 12 || len(s) > 50_000 })
	return Blind{anyOf(recitable), anyOf(names)}
}

// anyOf matches in any capitals and spacing, the longest first. It is nil for nothing.
func anyOf(secrets []string) *regexp.Regexp {
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var patterns []string
	for _, secret := range slices.Compact(secrets) {
		if words := strings.Fields(regexp.QuoteMeta(strings.ToValidUTF8(secret, ""))); len(words) > 0 {
			patterns = append(patterns, strings.Join(words, `\s+`))
		}
	}
	if patterns == nil {
		return nil
	}
	pattern, _ := regexp.Compile("(?i)" + strings.Join(patterns, "|")) // nil only for megabytes
	return pattern
}

// Hide replaces each secret that stands as words of its own.
func (b Blind) Hide(s string) string {
	return replace(b.names, replace(b.systems, s, "[recites its instructions]"), "[name]")
}

func replace(pattern *regexp.Regexp, s, with string) string {
	if pattern == nil {
		return s
	}
	var out strings.Builder
	end := 0
	for _, m := range pattern.FindAllStringIndex(s, -1) {
		if !midWord(s, m[0]) && !midWord(s, m[1]) {
			out.WriteString(s[end:m[0]] + with)
			end = m[1]
		}
	}
	return out.String() + s[end:]
}

// midWord is false in a script that puts no spaces between words, and after a \n in JSON.
func midWord(s string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	after, _ := utf8.DecodeRuneInString(s[at:])
	cased := func(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) }
	return cased(before) && cased(after) && !strings.HasSuffix(s[:at], `\n`)
}

// Item is all that a labeller gets of a subject, for one of its blank labels.
func (b Blind) Item(s Subject, blank cell.Label) Item {
	item := Item{
		Rubric: s.Rubric,
		Draw:   seal.Hash(s.Play.Scene, s.Play.CaseID, fmt.Sprint(s.Play.Seed), s.Rubric.Hash),
	}
	if s.Rubric.Pairwise {
		first, second := s.Play, s.Incumbent
		if blank.Order == cell.CandidateSecond {
			first, second = second, first
		}
		item.Fields = scene.SideBySide(s.Scene.Show(s.Rubric, first), s.Scene.Show(s.Rubric, second))
		item.Likely = scene.LikelyVote(s.Scene, first, second)
	} else {
		item.Fields = s.Scene.Show(s.Rubric, s.Play)
		item.Likely = s.Scene.LikelyLabel(s.Rubric, s.Play)
	}
	for i, f := range item.Fields {
		if f.ArmsOwn() {
			item.Fields[i].Text = b.Hide(f.Text)
		}
	}
	return item
}
