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

// Labelled reports whether a play takes a label. The others have no score, or the worst.
func Labelled(play cell.Play) bool {
	emptyRecord := play.Recorded && play.Text == "" && len(play.Events) == 0
	return play.Status == cell.Done && !play.Overflowed && !play.Leaked && !emptyRecord
}

// Blank is a label of the play as it stands, yet to be filled in.
func Blank(s *scene.Scene, r *scene.Rubric, play cell.Play) cell.Label {
	parts := []string{play.String(), play.Text, fmt.Sprintf("%q", s.Show(r, play))}
	for _, e := range play.Events {
		parts = append(parts, e.Role, e.Type, e.Tool, e.Content)
	}
	return cell.Label{Key: play.Key, Axis: r.Axis.Name, Cell: seal.Hash(parts...), Rubric: r.Hash}
}

// Holds reports whether a stored label answers the blank one: it is neither empty nor stale.
func Holds(stored, blank cell.Label) bool {
	return stored.Label != "" && stored.Cell == blank.Cell && stored.Rubric == blank.Rubric
}

// Ticket stands for a blank label before a labeller. It says nothing of the
// cell, and its order is a shuffle. It begins with a letter, so no spreadsheet takes it for a number.
func Ticket(blank cell.Label) string {
	return "L" + seal.Hash(blank.Axis, blank.Cell, blank.Rubric)[:15]
}

// Item is all that a labeller gets of a play.
func (b Blind) Item(s *scene.Scene, r *scene.Rubric, play cell.Play) Item {
	item := Item{
		Rubric: r,
		Fields: s.Show(r, play),
		Draw:   seal.Hash(play.Scene, play.CaseID, fmt.Sprint(play.Seed), r.Hash),
		Likely: s.LikelyLabel(r, play),
	}
	for i, f := range item.Fields {
		if f.ArmsOwn() {
			item.Fields[i].Text = b.Hide(f.Text)
		}
	}
	return item
}
