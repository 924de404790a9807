package display

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// NotPlayed stands where the verdict would, for a candidate whose turn never came.
const NotPlayed = "not played"

var intervalHeadings = map[string]string{
	conclude.Difference: "difference, interval",
	conclude.Relative:   "change, interval",
	conclude.Level:      "interval",
}

// Table has one line for each arm.
func (o *Overview) Table() Table {
	const longestHeading = 9 // the notes have the axis's whole name
	t := Table{
		Headings: []string{
			"arm", "verdict", text.Head(o.Main.Axis, longestHeading), intervalHeadings[o.Main.Scale],
			o.CostAxis, cell.Seconds,
		},
	}
	if o.Main.Where != "" {
		t.Title = o.Main.Axis + " is given only where " + o.Main.Where
	}
	for _, s := range o.Arms {
		t.Lines = append(t.Lines, o.line(s))
	}
	t.dropEmptyColumns()
	t.Notes = o.notes(t.Headings)
	return t.oneLine()
}

func (o *Overview) line(s Summary) Line {
	line := Line{Verdict: s.Verdict, Chosen: s.Chosen, Alarming: s.Harms != nil, Remarks: o.remarks(s)}
	outcome := NotPlayed
	if !s.Unplayed {
		outcome = cmp.Or(string(s.Verdict), absent)
		line.Stamps = append([]string{}, s.Main.Stamps...)
	}
	numbers := absent
	if s.Arm != specs.Incumbent {
		numbers = withInterval(s.Main)
	}
	besideMain := func(axis string, mean *float64) string {
		if isWhole(o.Main, axis) {
			return absent
		}
		return o.Mean(axis, mean)
	}
	line.Entries = entries(s.Arm, outcome, o.Mean(o.Main.Axis, s.Mean), numbers,
		besideMain(o.CostAxis, s.Cost), besideMain(cell.Seconds, s.Seconds))
	return line
}

// withInterval spells a row's estimate and interval. It does not repeat a level that is the mean beside it.
func withInterval(r results.Row) string {
	switch {
	case r.Scale == conclude.Level && conclude.Estimate(r) == conclude.Value(r.Candidate):
		return conclude.Interval(r)
	case !conclude.HasInterval(r):
		return conclude.Estimate(r)
	}
	return conclude.Estimate(r) + " " + conclude.Interval(r)
}

// Mean spells a mean on an axis. Costs all get the same decimals, and enough of them to tell the cheapest apart.
func (o *Overview) Mean(axis string, x *float64) string {
	if x == nil || axis != cell.Cost {
		return conclude.Value(x)
	}
	const fewest, most = 3, 8
	decimals := fewest
	for _, cost := range o.costs() {
		if cost != nil && *cost > 0 {
			decimals = max(decimals, 1-int(math.Floor(math.Log10(*cost))))
		}
	}
	return "$" + strconv.FormatFloat(*x, 'f', min(decimals, most), 64)
}

func (o *Overview) costs() (costs []*float64) {
	for _, s := range o.Arms {
		costs = append(costs, s.Cost)
	}
	if c := o.rec.Choice; c != nil && c.Axis == cell.Cost {
		for _, contender := range c.Contenders {
			costs = append(costs, contender.Value)
		}
	}
	return costs
}

// notes say what the table with these headings holds.
func (o *Overview) notes(headings []string) (notes []string) {
	var rows []results.Row
	for _, s := range o.Arms {
		if s.Main.Axis != "" {
			rows = append(rows, s.Main)
		}
	}
	if rows != nil {
		notes = append(notes, title(rows)+".")
	}
	notes = append(notes, o.meansIn(headings)+" are means for a cell.")
	if AxisOf(o.rec, o.Main.Axis).Pairwise {
		notes = append(notes, "A score is the arm's share of the votes against the incumbent.")
	}
	if slices.ContainsFunc(o.Arms, o.hasFewerUnits) {
		notes = append(notes, "An arm with fewer units is compared with the incumbent on those units only.")
	}
	if o.rec.Chosen == "" { // or else the reason says so
		notes = append(notes, "No candidate was tested against another.")
	}
	return notes
}

// meansIn names the columns that hold means.
func (o *Overview) meansIn(headings []string) string {
	hasCost, hasSeconds := slices.Contains(headings, o.CostAxis), slices.Contains(headings, cell.Seconds)
	switch {
	case hasCost && hasSeconds:
		return "Scores, " + o.CostAxis + " and seconds"
	case hasCost:
		return "Scores and " + o.CostAxis
	case hasSeconds:
		return "Scores and seconds"
	}
	return "Scores"
}

func (o *Overview) hasFewerUnits(s Summary) bool {
	hasMore := func(other Summary) bool { return other.Main.Units > s.Main.Units }
	return s.Main.Units > 0 && slices.ContainsFunc(o.Arms, hasMore)
}

// title says what the rows of one rule or axis measure.
func title(rows []results.Row) string {
	r := rows[0]
	words := "Axis " + r.Axis + ", without a rule"
	if r.Rule != "" {
		words = fmt.Sprintf("Rule %s: %s %s", r.Rule, r.Axis, conclude.RowAsks(r))
	}
	if r.Kind == cell.Judged {
		words += ", judged"
	}
	byUnits := func(a, b results.Row) int { return cmp.Compare(a.Units, b.Units) }
	fewest, most := slices.MinFunc(rows, byUnits).Units, slices.MaxFunc(rows, byUnits).Units
	switch {
	case most == 0:
		return words
	case fewest < most:
		return words + ", on up to " + text.Count(most, "unit")
	}
	return words + ", on " + text.Count(most, "unit")
}

func (o *Overview) remarks(s Summary) (remarks []string) {
	if s.Chosen {
		remarks = append(remarks, "chosen"+groundOf(o.rec.Choice))
	}
	if o.hasFewerUnits(s) {
		remarks = append(remarks, "on "+text.Count(s.Main.Units, "unit"))
	}
	if s.Harms != nil {
		remarks = append(remarks, "shown worse on "+describeSlices(s.Harms))
	}
	if s.Doubts != nil {
		remarks = append(remarks, "in doubt on "+nameSlices(s.Doubts))
	}
	slicesDecided := s.Harms != nil || s.Doubts != nil && s.Verdict == verdict.Unresolved
	if slicesDecided || s.Main.Outcome == s.Verdict {
		return remarks
	}
	// The numbers in this line are not those that decided.
	var rules []string
	for _, r := range o.rec.Rules {
		if r.Arm == s.Arm && r.Outcome == s.Verdict && s.Verdict != verdict.Accepted {
			rules = append(rules, r.Rule)
		}
	}
	if rules != nil {
		remarks = append(remarks, "by rule "+text.List(rules, len(rules)))
	}
	return remarks
}

func groundOf(c *results.Choice) string {
	switch {
	case c == nil:
		return ""
	case c.By == specs.FirstOf:
		return ": the first that was accepted"
	}
	return fmt.Sprintf(": the %s %s of those accepted", c.By, c.Axis)
}

// describeSlices gives the numbers too, if there is only one slice.
func describeSlices(rows []results.Row) string {
	if len(rows) > 1 {
		return nameSlices(rows)
	}
	return fmt.Sprintf("%s: %s %s", rows[0].Where, rows[0].Axis, withInterval(rows[0]))
}

func nameSlices(rows []results.Row) string {
	const most = 4 // the table of slices marks them all
	var names []string
	for _, r := range rows {
		names = text.AppendNew(names, r.Where)
	}
	return text.List(names, most)
}

// OtherTables has one table for each further rule that measures, and for each further axis of a scene's own.
func (o *Overview) OtherTables() (tables []Table) {
	rows := slices.DeleteFunc(slices.Concat(o.rec.Rules, o.rec.Ungated), func(r results.Row) bool {
		incidental := r.Rule == "" && Incidental(AxisOf(o.rec, r.Axis))
		return r.Axis == "" || r.Test == verdict.Slices || o.isMain(r) || incidental
	})
	for _, group := range groupBy(rows, func(r results.Row) [2]string { return [2]string{r.Rule, r.Axis} }) {
		t := Table{
			Title:    title(group),
			Headings: []string{"arm", "by this rule", "incumbent", "candidate", intervalHeadings[group[0].Scale]},
		}
		slices.SortStableFunc(group, func(a, b results.Row) int { return o.placeOf(a.Arm) - o.placeOf(b.Arm) })
		for _, r := range group {
			incumbent, candidate := o.Mean(r.Axis, r.Incumbent), o.Mean(r.Axis, r.Candidate)
			t.Lines = append(t.Lines, Line{
				Entries: entries(r.Arm, string(r.Outcome), incumbent, candidate, withInterval(r)),
				Verdict: r.Outcome,
				Stamps:  append([]string{}, r.Stamps...),
			})
		}
		t.dropEmptyColumns()
		tables = append(tables, t.oneLine())
	}
	return tables
}
