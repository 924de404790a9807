package casetable

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A Form reads filters from an address, and remembers the controls that show them.
// A bad value reads as the default, and is kept as the form's problem.
type Form struct {
	*web.Request
	// Kept are the parameters that are no filter, by name.
	Kept  map[string]string
	Menus map[string]*Menu // by parameter

	problem error
}

// A Menu is a parameter that takes one of a few values.
type Menu struct {
	Name, Label, Chosen string
	Options             []Option
}

// An Option is one value in a menu.
type Option struct{ Value, Label string }

// NewForm takes the names of the parameters that are no filter, and so stay when the filters are cleared.
func NewForm(r *web.Request, kept ...string) *Form {
	f := &Form{Request: r, Kept: map[string]string{}, Menus: map[string]*Menu{}}
	for _, name := range kept {
		f.Kept[name] = f.exact(name)
	}
	return f
}

// exact is a parameter with any space at its ends, which the name of an arm or a scene may have.
func (f *Form) exact(name string) string { return f.URL.Query().Get(name) }

// Refuse says what is wrong with the address, unless something else already is.
func (f *Form) Refuse(err error) { f.problem = cmp.Or(f.problem, err) }

func (f *Form) isRefused() bool { return f.problem != nil }

// choose gives the value that the address names, or else the first. There is no menu of fewer than two.
func (f *Form) choose(name, label string, options ...Option) string {
	given := f.exact(name)
	i := slices.IndexFunc(options, func(o Option) bool { return o.Value == given })
	if i < 0 && given != "" {
		f.Refuse(notAllowed(name, given, options))
	}
	if len(options) == 0 {
		return ""
	}
	chosen := options[max(i, 0)].Value
	if len(options) > 1 {
		f.Menus[name] = &Menu{name, label, chosen, options}
	}
	return chosen
}

func notAllowed(name, given string, options []Option) error {
	var allowed []string
	for _, o := range options {
		if o.Value != "" {
			allowed = append(allowed, o.Value)
		}
	}
	problem := fault.New("the filter %s cannot be %s", name, text.Excerpt(given))
	if allowed == nil {
		return problem.Hint("leave it out, as there is nothing to choose here")
	}
	return problem.Hint("the choices are %s", text.List(allowed, 30))
}

func named(names []string) (options []Option) {
	for _, name := range names {
		options = append(options, Option{name, name})
	}
	return options
}

// ChooseAxis gives the name of one of some axes. The default is main, if it is among them.
func (f *Form) ChooseAxis(axes []verdict.Axis, main string) string {
	var names []string
	for _, axis := range axes {
		names = append(names, axis.Name)
	}
	return f.choose("axis", "Axis", named(withFirst(names, main))...)
}

// withFirst moves a name to the front, if it is among the names.
func withFirst(names []string, first string) []string {
	i := slices.Index(names, first)
	if i < 0 {
		return names
	}
	return slices.Concat([]string{first}, names[:i], names[i+1:])
}

// number gives absent if the address has none.
func (f *Form) number(name string, absent float64) float64 {
	given := f.Param(name)
	if given == "" {
		return absent
	}
	x, err := strconv.ParseFloat(given, 64)
	if err != nil || math.IsNaN(x) {
		f.Refuse(fault.New("the filter %s cannot be %s", name, text.Excerpt(given)).Hint("give a number, such as 0.5"))
		return absent
	}
	return x
}

// Cleared is the page's address without its filters.
func (f *Form) Cleared() string {
	var params []any
	for name, value := range f.Kept {
		params = append(params, name, value)
	}
	return f.Link(f.URL.EscapedPath(), params...)
}

// Unnarrowed is the page's address with all its cases, for the same arms and axis. It is empty if that is this one.
func (f *Form) Unnarrowed() string {
	narrowing := []string{"scene", "slice", "score", "status", "min", "max", "text"}
	if !f.HasAny(narrowing...) {
		return ""
	}
	var params []any
	for _, name := range narrowing {
		params = append(params, name, "")
	}
	return f.With(params...)
}

// HasAny reports whether the address has one of some parameters.
func (f *Form) HasAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.Param(name) != "" })
}
