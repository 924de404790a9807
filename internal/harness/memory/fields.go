package memory

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// fields reads a row or a call's arguments, and keeps the first mistake. A CSV
// file has only strings, and small models write "true" and null freely, so it
// takes any value whose meaning is plain, and an empty one as absent.
type fields struct {
	values  map[string]any
	mistake *fault.Error
}

func (f *fields) fail(mistake *fault.Error) {
	if f.mistake == nil {
		f.mistake = mistake
	}
}

func (f *fields) only(known ...string) {
	for _, name := range slices.Sorted(maps.Keys(f.values)) {
		if !slices.Contains(known, name) {
			name = text.Head(name, 40)
			f.fail(fault.New("there is no field %q", name).Hint("%s", text.Suggest(name, known)))
			return
		}
	}
}

func (f *fields) text(name string) string { return f.spell(name, f.values[name]) }

func (f *fields) spell(name string, value any) string {
	switch v := value.(type) {
	case nil:
	case string:
		return strings.TrimSpace(v)
	case json.Number:
		return string(v)
	case bool:
		return strconv.FormatBool(v)
	default:
		f.fail(fault.New("%s holds a list or an object where one value belongs", name).Hint("write it as a string"))
	}
	return ""
}

func (f *fields) flag(name string) (value, given bool) {
	s := strings.ToLower(f.text(name))
	if s != "" && s != "true" && s != "false" {
		f.fail(fault.New("%s is %q", name, text.Head(s, 40)).Hint("write true or false"))
	}
	return s == "true", s != ""
}

func (f *fields) count(name string) int {
	s := f.text(name)
	if s == "" {
		return 0
	}
	n, err := strconv.ParseUint(s, 10, 53)
	if err != nil {
		f.fail(fault.New("%s is %q", name, text.Head(s, 40)).Hint("write a whole number, 0 or more"))
	}
	return int(n)
}

func (f *fields) time(name string) time.Time {
	s := f.text(name)
	if s == "" {
		return time.Time{}
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		// Years at the very ends could not be written back in UTC.
		if t, err := time.Parse(layout, s); err == nil && t.Year() >= 1000 && t.Year() < 9999 {
			return t.UTC()
		}
	}
	f.fail(fault.New("%s is %q, which is not a time", name, text.Head(s, 40)).
		Hint("write it as 2026-03-01 or 2026-03-01T09:30:00Z"))
	return time.Time{}
}

var idShape = regexp.MustCompile(`^[\pL\pN_.-]{1,40}$`)

func (f *fields) checkID(id string) {
	if !idShape.MatchString(id) {
		f.fail(fault.New("%q is not an id", text.Head(id, 40)).
			Hint("an id is up to 40 letters, digits, dots, dashes and underscores, such as f1"))
	}
}

// ids reads a list, or one string with commas or spaces between the ids.
func (f *fields) ids(name string) (ids []string) {
	items, listed := f.values[name].([]any)
	if !listed {
		items = []any{f.values[name]}
	}
	between := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,[]"'`, r) }
	for _, item := range items {
		for id := range strings.FieldsFuncSeq(f.spell(name, item), between) {
			f.checkID(id)
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// entry reads the fields that rows and calls share, and allows the others named.
func (f *fields) entry(others ...string) *entry {
	f.only(append([]string{"text", "category", "tried", "decided", "learned", "links", "pinned", "id"}, others...)...)
	e := &entry{
		ID: f.text("id"), Category: strings.ToLower(f.text("category")), Text: f.text("text"),
		Tried: f.text("tried"), Decided: f.text("decided"), Learned: f.text("learned"), Links: f.ids("links"),
	}
	e.Pinned, _ = f.flag("pinned")
	if e.ID != "" {
		f.checkID(e.ID)
	}
	return e
}

// impliedCategory is the category given, or else the one that its texts suit.
func (e *entry) impliedCategory() string {
	switch {
	case e.Category != "":
		return e.Category
	case e.Tried+e.Decided+e.Learned != "":
		return episode
	}
	return fact
}
