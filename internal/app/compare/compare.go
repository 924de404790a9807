// Package compare sets recorded results side by side.
//
// No rule was frozen before those results were known, so it measures and
// decides nothing, and it leaves no entry in the ledger.
package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Options choose what is read. Arms and Scorers hold nothing, one name for all
// the files, or one for each.
type Options struct {
	Arms, Scorers []string
	Columns       map[string]string
	Out           string
}

// A Record is a run's record, with the counts that only a comparison has.
type Record struct {
	*results.Record
	Discordant []Discordant `json:"discordant"`
}

// A Result is a finished comparison.
type Result struct {
	Record Record
	Dir    string
	Arms   []*Arm
	// Spec and Gate are the texts of a real test.
	Spec, Gate string
}

// A comparison is arms that can be paired. The first is the incumbent.
type comparison struct {
	arms     []*Arm
	axes     []verdict.Axis
	cases    []caseKey // of any arm, in order
	warnings []string
}

// Files compares each later file with the first.
func Files(paths []string, opt Options) (*Result, error) {
	arms, err := readArms(paths, opt)
	if err != nil {
		return nil, err
	}
	c := &comparison{arms: arms}
	if err := c.pair(); err != nil {
		return nil, err
	}
	rec, err := c.record()
	if err != nil {
		return nil, err
	}
	dir, err := c.write(rec, opt.Out)
	if err != nil {
		return nil, err
	}
	return &Result{Record: rec, Dir: dir, Arms: arms, Spec: c.spec(dir), Gate: c.gate()}, nil
}

func (c *comparison) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

func (c *comparison) record() (Record, error) {
	rec := Record{Record: &results.Record{
		Format: results.Format, Verdict: verdict.Diagnostic, Axes: c.axes, Stamps: c.stamps(),
		Purpose: specs.Purpose{Question: "How do these recorded results differ?", Kind: "diagnostic"},
		Next:    "to decide, freeze a gate and only then make new results, best on fresh cases",
	}}
	c.describe(rec.Record)
	var sentences []string
	for _, a := range c.arms[1:] {
		measured := len(rec.Rules)
		for _, axis := range c.axes {
			row, counts, err := c.measure(a, axis, rec.Stamps)
			if err != nil {
				return rec, err
			} else if row.Units == 0 {
				continue
			}
			rec.Rules, rec.Discordant = append(rec.Rules, row), append(rec.Discordant, counts)
			if !axis.Unbounded() {
				sentences = append(sentences, counts.String())
			}
		}
		if len(rec.Rules) == measured {
			return rec, c.unshared(a)
		}
	}
	rec.Reason = strings.Join(append(sentences, "No rule was frozen before these results, so this measures and decides nothing"), "\n")
	rec.Warnings = c.warnings
	conclude.Stamp(rec.Record)
	return rec, nil
}

// stamps are the comparison's caveats and those of its sources.
func (c *comparison) stamps() []string {
	stamps := []string{"diagnostic", "recorded"}
	missing := c.missing()
	if missing > 0 {
		stamps = append(stamps, fmt.Sprint("missing=", missing))
	}
	for _, a := range c.arms {
		own := slices.Clone(a.Stamps)
		if first := c.arms[0]; a.Test != first.Test && a.Test != "" && first.Test != "" {
			own = append(own, recorded.Nonstandard)
			c.warn("%s and the incumbent took different versions of the test, so one id may not mean one task", a.Name)
		}
		for _, stamp := range own {
			if !slices.Contains(stamps, stamp) && (missing == 0 || !strings.HasPrefix(stamp, "missing=")) {
				stamps = append(stamps, stamp)
			}
		}
	}
	return stamps
}

// missing counts the cells that lack a score, and warns of each arm's first.
func (c *comparison) missing() (total int) {
	for _, a := range c.arms {
		var lacking []string
		for _, key := range c.cases {
			for _, played := range a.cells[key] {
				why := played.Reason
				if axis := c.lacked(a, key, played); played.Status == cell.Done && axis != "" {
					why = "it has no score for " + axis
				}
				if why != "" {
					lacking = append(lacking, fmt.Sprintf("%s, seed %d: %s", text.Head(key.String(), 120), played.Seed, why))
				}
			}
		}
		if total += len(lacking); len(lacking) > 0 {
			c.warn("%s is missing %s, left out and not scored 0; if those were harder, the means mislead\nthe first is %s",
				a.Name, text.Count(len(lacking), "cell"), lacking[0])
		}
	}
	return total
}

// lacked names an axis that the cell's scene measures and the cell does not have.
func (c *comparison) lacked(a *Arm, key caseKey, played recorded.Cell) string {
	for _, axis := range c.axes {
		if _, has := played.Reported[axis.Name]; !has && !axis.Unbounded() && a.measures[[2]string{key.scene, axis.Name}] {
			return axis.Name
		}
	}
	return ""
}
