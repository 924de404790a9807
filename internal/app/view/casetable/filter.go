package casetable

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A test is passed by the pairs that a filter keeps.
type test func(*caselist.Pair) bool

func keep(pairs []caselist.Pair, passes test) []caselist.Pair {
	kept := pairs[:0]
	for i := range pairs {
		if passes(&pairs[i]) {
			kept = append(kept, pairs[i])
		}
	}
	return kept
}

// filter applies all the filters but that by change, which the counts come before.
func (l *Listing) filter(f *Form) ([]caselist.Pair, error) {
	pairs := l.Pairs
	for _, read := range []func(*Form) (test, error){l.byScene, l.bySlice, l.byStatus, l.byBounds, l.byText} {
		passes, err := read(f)
		if err != nil {
			return nil, err
		}
		if passes != nil {
			pairs = keep(pairs, passes)
		}
	}
	return pairs, nil
}

func (l *Listing) byScene(f *Form) (test, error) {
	options := append([]Option{{"", "all"}}, named(l.Cases.Scenes())...)
	scene := f.choose("scene", "Scene", options...)
	if len(options) <= 2 {
		delete(f.Menus, "scene")
	}
	if scene == "" {
		return nil, nil
	}
	return func(p *caselist.Pair) bool { return l.Cases.Cases[p.Row].Scene == scene }, nil
}

// bySlice takes any column and value, and not only those that its menu offers.
func (l *Listing) bySlice(f *Form) (test, error) {
	given := f.exact("slice")
	l.offerSlices(f, given)
	if given == "" {
		return nil, nil
	}
	column, value, whole := strings.Cut(given, "=")
	if !whole {
		f.Refuse(fault.New("the filter slice cannot be %s", text.Excerpt(given)).
			Hint("give a column and its value, such as topic=tax"))
		return nil, nil
	}
	within, err := l.Cases.Slice(column, value)
	if _, isAbsent := errors.AsType[caselist.NoSlice](err); isAbsent {
		f.Refuse(err)
		return nil, nil
	}
	return func(p *caselist.Pair) bool { return within[p.Row] }, err
}

func (l *Listing) offerSlices(f *Form, given string) {
	const most = 1000
	columns, err := l.Cases.SliceColumns()
	l.report(err)
	options := []string{""}
	for _, column := range columns {
		for _, value := range column.Values {
			options = append(options, conclude.SliceName(column.Name, value))
		}
	}
	options = text.AppendNew(options[:min(len(options), most)], given)
	if len(options) > 1 {
		f.Menus["slice"] = &Menu{"slice", "Slice", given, append([]Option{{"", "all"}}, named(options[1:])...)}
	}
}

func (l *Listing) byStatus(f *Form) (test, error) {
	status := f.choose("status", "Status",
		Option{"", "any"}, Option{"failed", "failed"}, Option{"lost", "lost"}, Option{"unscored", "no score"})
	return map[string]test{
		"failed":   func(p *caselist.Pair) bool { return p.Before.Failed+p.After.Failed > 0 },
		"lost":     func(p *caselist.Pair) bool { return p.Before.Lost+p.After.Lost > 0 },
		"unscored": func(p *caselist.Pair) bool { return !p.Before.Known() || l.Paired() && !p.After.Known() },
	}[status], nil
}

// byBounds keeps the cases in which one side's score lies between min and max. By default that is the last side.
func (l *Listing) byBounds(f *Form) (test, error) {
	const rounding = 1e-9
	var options []Option
	for _, side := range slices.Backward(l.Sides) {
		options = append(options, Option{side.Key, side.Name})
	}
	isFirst := f.choose("of", "Score of", options...) == l.Sides[0].Key
	low, high := f.number("min", math.Inf(-1)), f.number("max", math.Inf(1))
	if low > high {
		f.Refuse(fault.New("the filter min is above the filter max").Hint("swap them, or leave one out"))
	}
	if !f.HasAny("min", "max") {
		return nil, nil
	}
	return func(p *caselist.Pair) bool {
		s := p.After
		if isFirst {
			s = p.Before
		}
		return s.Known() && low-rounding <= s.Mean && s.Mean <= high+rounding
	}, nil
}

func (l *Listing) byText(f *Form) (test, error) {
	phrase := f.Param("text")
	if phrase == "" {
		return nil, nil
	}
	found, err := l.Search(phrase)
	return func(p *caselist.Pair) bool { return found[p.Row] }, err
}

// changes are the values of the filter named score.
var changes = map[string]test{
	"worse":   func(p *caselist.Pair) bool { return p.Gain < 0 },
	"better":  func(p *caselist.Pair) bool { return p.Gain > 0 },
	"changed": func(p *caselist.Pair) bool { return p.Gain != 0 },
	"same":    func(p *caselist.Pair) bool { return p.Gain == 0 && p.Known() },
}

func (l *Listing) chooseChange(f *Form) string {
	if !l.Paired() {
		return f.choose("score", "")
	}
	return f.choose("score", "", named([]string{"", "worse", "same", "better", "changed"})...)
}

func (l *Listing) sort(f *Form, pairs []caselist.Pair) {
	worse, better := "most worsened first", "most improved first"
	if !l.Paired() {
		worse, better = "worst first", "best first"
	}
	switch f.choose("sort", "Order", Option{"worse", worse}, Option{"better", better}, Option{"id", "by id"}) {
	case "worse":
		caselist.WorstFirst(pairs, l.Axis)
	case "better":
		caselist.BestFirst(pairs, l.Axis)
	}
}
