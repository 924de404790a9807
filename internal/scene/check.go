package scene

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// checks is every check, by its field in a spec. A new one is a file, a line here and a field of #Axis in the schema.
// Each gets that field in the axis's Value: a string as it is, and anything else as JSON.
var checks = map[string]func(loader, specs.Axis) (method, error){
	"equals":      equalsCheck,
	"contains":    containsCheck,
	"lacks":       lacksCheck,
	"matches":     matchesCheck,
	"number":      numberCheck,
	"json_schema": schemaCheck,
	"jsonnet":     jsonnetCheck,
	"command":     commandCheck,
	"reported":    reportedCheck,
	"rubric":      rubricCheck,
	fromWorld:     worldCheck,
}

// A method is how one axis is scored. It has a text test, or else a measure.
type method struct {
	// definition is all that shapes the score, for the hash.
	definition string
	// columns are those of the case that it needs.
	columns []string

	text    *textTest
	measure func(context.Context, scoring) (float64, error)

	// vet refuses a case on which the check could not both pass and fail. It may be nil.
	vet func(table.Row) error
	// ready says what this machine lacks to run the check. It may be nil.
	ready func() error

	checkTraits
}

// checkTraits are what the rest of the package may ask of a check, in place of its name.
type checkTraits struct {
	binary      bool // it scores only the two ends of its range
	instant     bool // it only reads the play, and so can neither hang nor end the run
	reported    bool // it takes the arm's own word
	runsProgram bool // a user's program gives the score
	ofSetting   bool // the setting gives the score
	readsEvents bool // it can score a recorded play that has events and no reply
}

// A check scores one axis of a scene.
type check struct {
	specs.Axis
	method
	extract *regexp.Regexp // nil without one
}

// A scoring is one cell being scored.
type scoring struct {
	cell.Play
	of      *Case
	setting revisit
	keys    provider.Keys
}

// An absent is a measure's reason for giving no score, where the run can go on.
type absent struct{ error }

// A complaint is what a checker wrote to stderr as it gave a score of 0.
type complaint string

func (c complaint) Error() string { return string(c) }

func newCheck(l loader, axis specs.Axis) (c *check, err error) {
	c = &check{Axis: axis}
	if axis.Check == "" {
		return c, nil
	}
	load, known := checks[axis.Check]
	if !known {
		return nil, fault.New("there is no check named %q", axis.Check).
			Hint("%s", text.Suggest(axis.Check, slices.Sorted(maps.Keys(checks))))
	}
	c.method, err = load(l, axis)
	if err == nil && axis.Extract != "" {
		c.extract, err = compile(axis.Extract, axis.IgnoreCase)
	}
	return c, err
}

func (c *check) hash() string {
	return seal.Hash(c.Name, c.Check, c.definition, c.Extract, c.Better, fmt.Sprint(c.IgnoreCase, c.Min, c.Max))
}

// vetRow refuses a case that the check could not score as it was meant to.
func (c *check) vetRow(row table.Row) error {
	if name := strings.Trim(c.Value, "{}"); c.Value == "{"+name+"}" && row.Values[name] != nil {
		return fault.At(c.Place, "looks for the very text %q", c.Value).
			Hint("a column takes double braces: {{%s}}", name)
	}
	if c.vet == nil {
		return nil
	}
	return c.vet(row)
}

func (c *check) score(ctx context.Context, at scoring) (cell.Score, error) {
	value, err := c.value(ctx, at)
	if errors.Is(err, errUnlabelled) {
		return cell.Score{Axis: c.Name}, nil
	}
	if said, ok := errors.AsType[complaint](err); ok {
		return cell.Score{Axis: c.Name, Value: &value, Why: string(said)}, nil
	}
	inRange := c.Min <= value && value <= c.Max // which NaN is not
	if err == nil && !inRange {
		err = absent{fmt.Errorf("%v is outside the axis's range [%v, %v]", value, c.Min, c.Max)}
	}
	if why, ok := errors.AsType[absent](err); ok && !errors.Is(ctx.Err(), context.Canceled) {
		return cell.Score{Axis: c.Name, Why: why.Error()}, nil
	}
	if err != nil {
		return cell.Score{}, fault.Within(c.Place, err)
	}
	return cell.Score{Axis: c.Name, Value: &value}, nil
}

func (c *check) value(ctx context.Context, at scoring) (float64, error) {
	if at.Overflowed || at.Leaked {
		return c.worst(), nil // or lacks would reward saying nothing
	}
	needsNoReply := c.reported || c.readsEvents && len(at.Events) > 0
	if at.Recorded && at.Text == "" && !needsNoReply {
		return 0, absent{errors.New("the results hold no reply to check")}
	}
	if c.text == nil {
		return c.measure(ctx, at)
	}
	got, found := c.extracted(at.Text)
	switch {
	case !found:
		return c.worst(), nil
	case c.text.passes(got, at.of.Row):
		return 1, nil
	}
	return 0, nil
}

func (c *check) worst() float64 {
	if c.Better == "lower" {
		return c.Max
	}
	return c.Min
}

// extracted is group 1 of the pattern's last match, or all of it if it has no group.
func (c *check) extracted(reply string) (got string, found bool) {
	if c.extract == nil {
		return reply, true
	}
	matches := c.extract.FindAllStringSubmatch(reply, -1)
	if len(matches) == 0 {
		return "", false
	}
	return matches[len(matches)-1][min(1, c.extract.NumSubexp())], true
}

// A checkList is a scene's checks, in the order of their axes.
type checkList []*check

// find returns the check of an axis, or nil.
func (list checkList) find(axis string) *check {
	for _, c := range list {
		if c.Name == axis {
			return c
		}
	}
	return nil
}

// traits are all unset for an axis that has no check.
func (list checkList) traits(axis string) checkTraits {
	if c := list.find(axis); c != nil {
		return c.checkTraits
	}
	return checkTraits{}
}
