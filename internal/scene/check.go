package scene

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A check computes one counted axis. It has a test, if it only reads the
// reply's text, or else a measure.
type check struct {
	specs.Axis
	hash     string
	expected template
	columns  []string // of the case, that it needs
	extract  *regexp.Regexp
	test     func(got string, row table.Row) bool
	measure  func(context.Context, sitting) (float64, error)
	schema   any // a json_schema, for rehearsal
}

// An absent is a measure's reason for giving no score, where the run can go on.
type absent struct{ error }

// A complaint is what a checker wrote to stderr as it gave a score of 0.
type complaint string

func (c complaint) Error() string { return string(c) }

func (s *Scene) newCheck(axis specs.Axis, root string) (c *check, err error) {
	c = &check{Axis: axis}
	definition := axis.Value
	switch axis.Check {
	case "":
	case "json_schema":
		definition, err = c.useSchema()
	case "jsonnet":
		definition, err = c.useJsonnet(s.Dir, root)
	case "command":
		definition, err = c.useCommand(s)
	case fromWorld:
		c.measure = c.replayed
	case "rubric":
		definition, err = c.useRubric(s)
	case "reported":
		c.measure = c.reported
	default:
		err = c.useText()
	}
	if err == nil && axis.Extract != "" {
		c.extract, err = c.compile(axis.Extract)
	}
	if err != nil {
		return nil, fault.Within(axis.Place, err)
	}
	c.hash = seal.Hash(axis.Name, axis.Check, definition, axis.Extract, axis.Better, fmt.Sprint(axis.IgnoreCase, axis.Min, axis.Max))
	return c, nil
}

func (c *check) compile(pattern string) (*regexp.Regexp, error) {
	if c.IgnoreCase {
		pattern = "(?i)" + pattern
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fault.New("%v", err).Hint("patterns are RE2, which has no lookaround or backreferences; put the part you want in (a group)")
	}
	return re, nil
}

func (c *check) useText() error {
	c.expected = parseTemplate(c.Value)
	c.columns = c.expected.columns
	compare := func(same func(got, want string) bool) func(string, table.Row) bool {
		return func(got string, row table.Row) bool {
			if c.IgnoreCase {
				return same(strings.ToLower(got), strings.ToLower(c.expected.fill(row)))
			}
			return same(got, c.expected.fill(row))
		}
	}
	switch c.Check {
	case "equals":
		c.test = compare(func(got, want string) bool { return strings.TrimSpace(got) == strings.TrimSpace(want) })
	case "contains":
		c.test = compare(strings.Contains)
	case "lacks":
		c.test = compare(func(got, want string) bool { return !strings.Contains(got, want) })
	case "number":
		c.test = compare(sameNumber)
	case "matches":
		if len(c.expected.columns) == 0 {
			re, err := c.compile(c.Value)
			c.test = func(got string, _ table.Row) bool { return re.MatchString(got) }
			return err
		}
		c.test = func(got string, row table.Row) bool {
			re, err := c.compile(c.pattern(row)) // vet has compiled it once
			return err == nil && re.MatchString(got)
		}
	}
	return nil
}

// pattern quotes what a case puts in, so that its text stays text.
func (c *check) pattern(row table.Row) string { return c.expected.fillWith(row, regexp.QuoteMeta) }

// vet refuses a case on which the check could not both pass and fail.
func (c *check) vet(row table.Row) error {
	want := c.expected.fill(row)
	refuse := func(what string) *fault.Error {
		return fault.At(row.Place, "the axis %s expects %s, %s", c.Name, text.Excerpt(want), what)
	}
	if name := strings.Trim(c.Value, "{}"); c.Value == "{"+name+"}" && row.Values[name] != nil {
		return fault.At(c.Place, "looks for the very text %q", c.Value).Hint("a column takes double braces: {{%s}}", name)
	}
	switch c.Check {
	case "contains", "lacks", "matches":
		if strings.TrimSpace(want) == "" && (want == "" || len(c.expected.columns) > 0) {
			return refuse("which every reply holds").Hint("fill in the expected value, or remove the case")
		}
		if c.Check == "matches" && len(c.expected.columns) > 0 {
			if _, err := c.compile(c.pattern(row)); err != nil {
				return fault.Within(c.Place, err)
			}
		}
	case "number":
		if lastNumber(want) == "" {
			return refuse("which holds no number").Hint("fill in the expected value, or check the text with equals")
		}
		if foreignNumber.MatchString(strings.TrimSpace(want)) {
			return refuse("which would be read as " + lastNumber(want)).Hint("write numbers as 1234.5 or 1,234.5")
		}
	}
	return nil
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

func (c *check) worst() float64 {
	if c.Better == "lower" {
		return c.Max
	}
	return c.Min
}

func (c *check) score(ctx context.Context, at sitting) (cell.Score, error) {
	value, err := c.value(ctx, at)
	if errors.Is(err, errUnlabelled) {
		return cell.Score{Axis: c.Name}, nil
	} else if said, ok := errors.AsType[complaint](err); ok {
		return cell.Score{Axis: c.Name, Value: &value, Why: string(said)}, nil
	}
	if err == nil && !(c.Min <= value && value <= c.Max) {
		err = absent{fmt.Errorf("%v is outside the axis's range [%v, %v]", value, c.Min, c.Max)}
	}
	if why, ok := errors.AsType[absent](err); ok && !errors.Is(ctx.Err(), context.Canceled) {
		return cell.Score{Axis: c.Name, Why: why.Error()}, nil
	} else if err != nil {
		return cell.Score{}, fault.Within(c.Place, err)
	}
	return cell.Score{Axis: c.Name, Value: &value}, nil
}

func (c *check) value(ctx context.Context, at sitting) (float64, error) {
	if at.Overflowed || at.Leaked {
		return c.worst(), nil // or lacks would reward saying nothing
	}
	if at.Recorded && at.Text == "" && c.Check != "reported" && (c.Rubric == nil || len(at.Events) == 0) {
		return 0, absent{errors.New("the results hold no reply to check")}
	}
	if c.measure != nil {
		return c.measure(ctx, at)
	}
	got, found := c.extracted(at.Text)
	switch {
	case !found:
		return c.worst(), nil
	case c.test(got, at.of.Row):
		return 1, nil
	}
	return 0, nil
}

func (c *check) reported(_ context.Context, at sitting) (float64, error) {
	value, ok := at.Reported[c.Name]
	if !ok {
		return 0, absent{fmt.Errorf("the arm reported no score named %q", c.Name)}
	}
	return value, nil
}
