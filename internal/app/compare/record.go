package compare

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

func (c *comparison) record(sliced []string) (Record, error) {
	rec := Record{Record: &results.Record{
		Format:  results.Format,
		Verdict: verdict.Diagnostic,
		Axes:    c.axes,
		Stamps:  c.stamps(),
		Purpose: specs.Purpose{Question: "How do these recorded results differ?", Kind: "diagnostic"},
		Next:    "to decide, freeze a gate and only then make new results, best on fresh cases",
	}}
	c.describe(rec.Record)
	all := make([]int, len(c.cases))
	for i := range all {
		all[i] = i
	}
	var sentences []string
	for _, a := range c.arms[1:] {
		measured := len(rec.Rules)
		for _, axis := range c.axes {
			row, counts, err := c.measure(a, axis, all, rec.Stamps)
			if err != nil {
				return rec, err
			}
			if row.Units == 0 {
				continue
			}
			rec.Rules = append(rec.Rules, row)
			rec.Discordant = append(rec.Discordant, counts)
			if !incidental(axis) {
				sentences = append(sentences, counts.String()+direction(axis))
			}
		}
		if len(rec.Rules) == measured {
			return rec, c.unshared(a)
		}
	}
	var err error
	rec.Slices, err = c.measureSlices(sliced, rec.Stamps)
	if err != nil {
		return rec, err
	}
	sentences = append(sentences, "No rule was frozen before these results, so this measures and decides nothing")
	rec.Reason = strings.Join(sentences, "\n")
	c.warnOfSetups()
	rec.Warnings = c.warnings
	conclude.Stamp(rec.Record)
	return rec, nil
}

// describe says what was read, and names the run after it.
func (c *comparison) describe(rec *results.Record) {
	rec.Seals = map[string]seal.Seal{}
	rec.Hashes = map[string]string{}
	rec.Served = map[string][]string{}
	rec.Usage = map[string]results.Usage{}
	var hashes []string
	seeds := map[int]bool{}
	for _, a := range c.arms {
		planned, done := a.count()
		rec.Cells.Planned += planned
		rec.Cells.Done += done
		rec.Usage[a.Name] = results.Usage{Cells: done}
		if a.Model != "" {
			rec.Served[a.Name] = []string{a.Model}
		}
		hash := a.hash()
		rec.Hashes["arms."+a.Name] = hash
		hashes = append(hashes, hash)
		maps.Copy(seeds, a.seeds)
	}
	// The same files read in another direction are another comparison.
	for _, axis := range c.axes {
		if axis.Better == "lower" && !axis.Unbounded() {
			hashes = append(hashes, axis.Name)
		}
	}
	rec.Cells.Lost = rec.Cells.Planned - rec.Cells.Done
	rec.Run = "compare-" + seal.Hash(hashes...)[:12]
	rec.Seeds = joinSeeds(seeds, ",")
}

func (a *Arm) count() (planned, done int) {
	for played := range a.paired() {
		planned++
		if played.Status == cell.Done {
			done++
		}
	}
	return planned, done
}

func (a *Arm) hash() string {
	parts := slices.Concat([]string{a.Format, a.Model, a.Test}, a.Stamps)
	for played := range a.paired() {
		data, _ := json.Marshal(played) // its numbers are finite
		parts = append(parts, seal.Hash(string(data)))
	}
	return seal.Hash(parts...)
}

func joinSeeds(seeds map[int]bool, between string) string {
	var words []string
	for _, seed := range slices.Sorted(maps.Keys(seeds)) {
		words = append(words, strconv.Itoa(seed))
	}
	return strings.Join(words, between)
}

// stamps are the comparison's caveats and those of its sources.
func (c *comparison) stamps() []string {
	stamps := []string{stamp.Diagnostic, stamp.Recorded}
	missing := 0
	for _, a := range c.arms {
		missing += c.missing(a)
	}
	if missing > 0 {
		stamps = append(stamps, stamp.Count(stamp.Missing, missing))
		c.showOwnMeans()
	}
	first := c.arms[0]
	for _, a := range c.arms {
		own := a.Stamps
		if missing > 0 {
			own = stamp.Without(own, stamp.Missing) // those cells are counted above
		}
		stamps = stamp.Add(stamps, own...)
		if a.TookOtherTest(first.Source) {
			stamps = stamp.Add(stamps, stamp.Nonstandard)
			c.warn("%s and the incumbent took different versions of the test, "+
				"so the same id may mean different tasks", a.Name)
		}
	}
	return stamps
}

// missing counts an arm's cells that lack a score, and warns of the first.
func (c *comparison) missing(a *Arm) (count int) {
	first := ""
	for i, cells := range a.byCase {
		for j := range cells {
			why := c.whyMissing(a, &cells[j], i)
			if why == "" {
				continue
			}
			count++
			if first == "" {
				first = fmt.Sprintf("%s, seed %d: %s", text.Head(c.cases[i].String(), 120), cells[j].Seed, why)
			}
		}
	}
	if count > 0 {
		c.warn("%s is missing %s, left out and not scored 0; if those were harder, the means are misleading\n"+
			"the first is %s",
			a.Name, text.Count(count, "cell"), first)
	}
	return count
}

// whyMissing is empty for a cell that has every score that applies to its case, which is the i-th.
func (c *comparison) whyMissing(a *Arm, played *recorded.Cell, i int) string {
	if played.Status != cell.Done {
		return played.Reason
	}
	for _, axis := range c.axes {
		_, has := played.Reported[axis.Name]
		if !has && !incidental(axis) && a.measures[sceneAxis{played.Scene, axis.Name}] && c.applies(axis.Name, i) {
			return "it has no score for " + axis.Name
		}
	}
	return ""
}
