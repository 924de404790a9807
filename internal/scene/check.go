package scene

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// checks is every check, by its field in a spec. A new one is a file, a line here and a field of #Axis in the schema.
// Each gets that field in the axis's Value: a string as it is, and anything else as JSON.
var checks = map[string]func(loader, specs.Axis) (method, error){
	"equals":       equalsCheck,
	"one_of":       oneOfCheck,
	"contains":     containsCheck,
	"lacks":        lacksCheck,
	"matches":      matchesCheck,
	"number":       numberCheck,
	"choice":       choiceCheck,
	"json_schema":  schemaCheck,
	"jsonnet":      jsonnetCheck,
	"command":      commandCheck,
	"reported":     reportedCheck,
	"rubric":       rubricCheck,
	"prefer":       preferCheck,
	"called":       calledCheck,
	"never_called": neverCalledCheck,
	fromWorld:      worldCheck,
}

// A method is how one axis is scored. It has a text test, or else a measure.
type method struct {
	// definition is all that shapes the score, for the hash.
	definition string
	// columns are those of the case that it needs.
	columns []string

	text    *textTest
	measure func(context.Context, scoring) (float64, error)

	// The rest may be nil.

	// settle sees all the cases before any is scored, and may refuse them.
	settle func([]*Case) error
	// vet refuses a case on which the check could not both pass and fail.
	vet func(table.Row) error
	// neverRan reports whether what a program said as it failed shows that it never looked at the cell.
	neverRan func(said string) bool
	// ready says what this machine lacks to run the check.
	ready func() error
	// calls are those that it looks for.
	calls []wantedCall

	checkTraits
}

// checkTraits are what the rest of the package may ask of a check, in place of its name.
type checkTraits struct {
	binary      bool // it scores only the two ends of its range
	instant     bool // it only reads the play, and so can neither hang nor end the run
	timed       bool // it is the user's own code, which has only the spec's timeout
	reported    bool // it takes the arm's own word
	runsProgram bool // a user's program gives the score
	ofSetting   bool // the setting gives the score
	readsEvents bool // it can score a recorded play that has events and no reply
	pairwise    bool // only a candidate's cell has a score, which says how it fared against the incumbent's

	comparesValues bool // it compares a reply with a case's JSON, key for key
}

// A check scores one axis of a scene.
type check struct {
	specs.Axis
	method
	extract *regexp.Regexp // nil without one
	// hasUnfit is set when vet refuses some case.
	hasUnfit bool
}

// A scoring is one cell being scored.
type scoring struct {
	cell.Play
	of      *Case
	setting revisit
	env     Env
	// hasImages is set in a scene with images, though this case may have none.
	hasImages bool
}

// An absent is a measure's reason for giving no score, where the run can go on.
type absent struct{ error }

// A withReason is no failure. A measure gives it beside a score that counts, to keep what the checker said.
type withReason struct {
	words     string
	traceback bool // it died, so the score may be its own fault
}

func (r withReason) Error() string { return r.words }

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
	if axis.Pass.Tries() > 0 && (axis.Min != 0 || axis.Max != 1 || axis.Better != "higher") {
		return nil, fault.New("has pass, which needs scores of 1 for a pass and 0 for a failure").
			Hint("remove pass, or the axis's range and better")
	}
	c.method, err = load(l, axis)
	if err == nil && axis.Extract != "" {
		c.extract, err = compile(axis.Extract, axis.IgnoreCase)
	}
	return c, err
}

// hash leaves out the fields that are not set, so that a lock from before they existed still holds.
func (c *check) hash() string {
	parts := []string{c.Name, c.Check, c.definition, c.Extract, c.Better, fmt.Sprint(c.IgnoreCase, c.Min, c.Max)}
	later := []string{c.Tolerance, c.Output, c.WrittenAs}
	if c.Structured || c.Pass.Tries() > 0 || strings.Join(later, "") != "" {
		parts = append(append(parts, later...), fmt.Sprint(c.Structured, c.Pass.All, c.Pass.Any))
	}
	if c.OverAll || c.InOrder {
		parts = append(parts, fmt.Sprint("over all ", c.OverAll, ", in order ", c.InOrder))
	}
	if c.Audit > 0 {
		parts = append(parts, fmt.Sprint("audit ", c.Audit))
	}
	return seal.Hash(parts...)
}

// vetRow refuses a column in single braces.
func (c *check) vetRow(row table.Row) error {
	if name := strings.Trim(c.Value, "{}"); c.Value == "{"+name+"}" && row.Get(name) != nil {
		return fault.At(c.Place, "looks for the literal text %q", c.Value).
			Hint("a column takes double braces: {{%s}}", name)
	}
	return nil
}

// unfit says why the check cannot score a case, or is nil.
func (c *check) unfit(row table.Row) error {
	if !c.hasUnfit {
		return nil
	}
	return c.vet(row)
}

func (c *check) worst() float64 {
	if c.Better == "lower" {
		return c.Max
	}
	return c.Min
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
