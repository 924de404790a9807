package distill

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

// The most characters of a role's words that are kept.
const (
	longestWhen   = 300
	longestDo     = 1000
	longestRemark = 600
)

// A Lesson is one that the finder offered, with all that was said of it.
type Lesson struct {
	Number int    `json:"number"`
	When   string `json:"when"`
	Do     string `json:"do"`
	// Dropped says why it is not in the skill. It is empty for one that is.
	Dropped    string      `json:"dropped,omitempty"`
	Quotations []Quotation `json:"quotations"`
	Conflicts  []Conflict  `json:"conflicts"`
}

// A Conflict is another role's objection to a lesson.
type Conflict struct {
	Role string `json:"role"`
	Why  string `json:"why"`
	// Sources are those of its true quotations.
	Sources []string `json:"sources"`
}

// A draft is the lessons, as the roles have left them so far.
type draft struct {
	name    string
	lessons []*Lesson
	// unread says why a role's reply could not be read, if one could not.
	unread string
	cutOff bool

	scenes []*scene.Scene // whose cases no lesson may copy
	clean  func(string) string
}

func (d *draft) kept() []*Lesson {
	return slices.DeleteFunc(slices.Clone(d.lessons), func(l *Lesson) bool { return l.Dropped != "" })
}

// dropAll follows a reply that could not be read, which is never agreement.
func (d *draft) dropAll(why string) {
	d.unread = why
	for _, l := range d.kept() {
		l.Dropped = why
	}
}

func (d *draft) whyNothing() string {
	if len(d.lessons) == 0 {
		return cmp.Or(d.unread, "the finder found no lesson")
	}
	return cmp.Or(d.unread, "no lesson survived")
}

func (d *draft) takeLessons(a answer, sources []*Source) {
	d.name = d.clean(a.Name)
	for n, o := range a.Lessons {
		when, do := text.Squeeze(d.clean(o.When)), text.Squeeze(d.clean(o.Do))
		l := &Lesson{Number: n + 1, Quotations: []Quotation{}, Conflicts: []Conflict{}}
		l.When, l.Do = text.Head(when, longestWhen), text.Head(do, longestDo)
		quotedFrom := d.quote(l, finder, o.Quotes, sources)
		isTwin := func(other *Lesson) bool { return other.When == when && other.Do == do }
		switch {
		case when == "" || do == "":
			l.Dropped = "it does not say both when and what to do"
		case utf8.RuneCountInString(when) > longestWhen || utf8.RuneCountInString(do) > longestDo:
			l.Dropped = "it is too long"
		case len(quotedFrom) == 0:
			l.Dropped = "it has no true quotation"
		case slices.ContainsFunc(d.kept(), isTwin):
			l.Dropped = "it repeats an earlier one"
		case len(d.kept()) == mostLessons:
			l.Dropped = "a skill takes no more than " + text.Count(mostLessons, "lesson")
		default:
			l.Dropped = d.unfit(append(wordsOf(d.kept()), when, do))
		}
		d.lessons = append(d.lessons, l)
	}
}

// takeChecks keeps a lesson only if the checker supports it with a true quotation, and says nothing against it.
func (d *draft) takeChecks(a answer, sources []*Source) {
	for _, l := range d.kept() {
		l.Dropped = "the checker did not say whether it is supported"
		for _, r := range remarksOn(l, a.Checks) {
			quotedFrom := d.quote(l, checker, r.Quotes, sources)
			switch {
			case r.Supported == nil:
			case !*r.Supported:
				l.Conflicts = append(l.Conflicts, Conflict{checker, d.reason(r), quotedFrom})
			case len(quotedFrom) > 0:
				l.Dropped = ""
			case l.Dropped != "":
				l.Dropped = "the checker's support has no true quotation"
			}
		}
		if len(l.Conflicts) > 0 {
			l.Dropped = "the checker finds it unsupported"
		}
	}
}

// takeCounterexamples leaves a lesson in the skill, with each objection that has a true quotation.
func (d *draft) takeCounterexamples(a answer, sources []*Source) {
	placed := 0
	for _, l := range d.kept() {
		for _, r := range remarksOn(l, a.Counterexamples) {
			placed++
			if quotedFrom := d.quote(l, skeptic, r.Quotes, sources); len(quotedFrom) > 0 {
				l.Conflicts = append(l.Conflicts, Conflict{skeptic, d.reason(r), quotedFrom})
			}
		}
	}
	if placed < len(a.Counterexamples) {
		// It could be against any of them.
		d.dropAll("the skeptic's reply could not be read, as a counterexample names no lesson that it was shown")
	}
}

func remarksOn(l *Lesson, remarks []remark) []remark {
	isOnAnother := func(r remark) bool { return r.Lesson.String() != strconv.Itoa(l.Number) }
	return slices.DeleteFunc(slices.Clone(remarks), isOnAnother)
}

func (d *draft) reason(r remark) string {
	return cmp.Or(text.Head(d.clean(r.Why), longestRemark), "It gave no reason.")
}

// quote adds a role's quotations to a lesson, true or not. It returns the sources of the true ones.
func (d *draft) quote(l *Lesson, role string, quotes []quoted, sources []*Source) []string {
	quotedFrom := []string{}
	for _, q := range quotes {
		dropped := whyUntrue(q, sources)
		source, words := text.Head(d.clean(q.Source), 20), text.Head(d.clean(q.Text), longestRemark)
		l.Quotations = append(l.Quotations, Quotation{role, source, words, dropped})
		if dropped == "" {
			quotedFrom = text.AppendNew(quotedFrom, q.Source)
		}
	}
	return quotedFrom
}

func wordsOf(lessons []*Lesson) (texts []string) {
	for _, l := range lessons {
		texts = append(texts, l.When, l.Do)
	}
	return texts
}

// unfit says why some texts may not go together in the skill's folder, where an arm can load them, or returns "".
func (d *draft) unfit(texts []string) string {
	if why := proposer.Unfit(texts); why != "" {
		return why
	}
	if copied := proposer.Copies(strings.Join(texts, "\n"), "", d.scenes); copied != "" {
		return "it copies out " + d.clean(copied)
	}
	return ""
}
