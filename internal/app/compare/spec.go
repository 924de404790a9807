package compare

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue/literal"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// The names under which the printed spec and gate are to be saved.
const (
	SpecFile = "recorded.cue"
	GateFile = "recorded.gate.cue"
)

// A scene is what a real test would expect of each arm.
type scene struct {
	name, file string
	ids        []string
	cases      []int // among the comparison's
}

// scenes lists the incumbent's cases, and not only the shared ones: a candidate
// must not choose its own test by leaving cases out. The gated axis applies to each.
func (c *comparison) scenes() (scenes []scene) {
	gated, _ := c.gated()
	for _, i := range c.incumbentCases() {
		key := c.cases[i]
		if !c.applies(gated.Name, i) {
			continue
		}
		if len(scenes) == 0 || scenes[len(scenes)-1].name != key.scene {
			scenes = append(scenes, scene{name: key.scene, file: fmt.Sprintf("ids-%d.jsonl", len(scenes)+1)})
		}
		s := &scenes[len(scenes)-1]
		s.cases = append(s.cases, i)
		if key.id != "" {
			s.ids = append(s.ids, key.id)
		}
	}
	if len(scenes) == 1 {
		scenes[0].file = "ids.jsonl"
	}
	return scenes
}

// incumbentCases are the places, among the comparison's cases, of those that the incumbent's file has.
func (c *comparison) incumbentCases() (places []int) {
	for _, played := range c.arms[0].Cells {
		i, _ := slices.BinarySearchFunc(c.cases, caseOf(played.Key), caseKey.compare)
		places = append(places, i)
	}
	return slices.Compact(places)
}

func (c *comparison) writeIDs(dir string) error {
	for _, s := range c.scenes() {
		if len(s.ids) == 0 {
			continue
		}
		if err := disk.Stream(filepath.Join(dir, s.file), s.writeIDs); err != nil {
			return err
		}
	}
	return nil
}

// writeIDs writes JSONL, since in CSV a spreadsheet would take an id that starts with = for a formula.
func (s scene) writeIDs(w io.Writer) error {
	type row struct {
		ID string `json:"id"`
	}
	enc := json.NewEncoder(w)
	for _, id := range s.ids {
		if err := enc.Encode(row{id}); err != nil {
			return err
		}
	}
	return nil
}

// spec has its paths from the working folder.
func (c *comparison) spec(dir string) string {
	gated, _ := c.gated()
	var out strings.Builder
	fmt.Fprintf(&out, `purpose: {
	question:    %s
	if_accepted: "it replaces the incumbent"
	if_rejected: "the incumbent stays"
}
`, quote("Is a candidate better than the incumbent on "+gated.Name+"?"))
	for _, a := range c.arms {
		file := quote(filepath.ToSlash(a.File))
		fmt.Fprintf(&out, "arms: %s: {recorded: %s%s}\n", label(a.Name), file, a.selection())
	}
	for _, s := range c.scenes() {
		c.spellScene(&out, s, dir)
	}
	fmt.Fprintf(&out, "seeds: %s\ngate:  %q\n", c.arms[0].spellSeeds(), GateFile)
	return out.String()
}

func (c *comparison) spellScene(out *strings.Builder, s scene, dir string) {
	fmt.Fprintf(out, "scenes: %s: {\n", label(s.name))
	if len(s.ids) > 0 {
		file := quote(filepath.ToSlash(text.Path(filepath.Join(dir, s.file))))
		fmt.Fprintf(out, "\tcases: %s // copy it out of the runs, which may be deleted\n", file)
	}
	for _, axis := range c.axes {
		measured := c.arms[0].measures[sceneAxis{s.name, axis.Name}] && c.appliesToAll(axis.Name, s.cases)
		if axis.Unbounded() || !measured {
			continue
		}
		fmt.Fprintf(out, "\taxes: %s: {reported: true, range: [%g, %g], better: %q} // check both\n",
			label(axis.Name), axis.Min, axis.Max, axis.Better)
	}
	out.WriteString("}\n")
}

// outcomeNames are what tools call the score that says whether a case went well, the likeliest first.
var outcomeNames = strings.Fields(`score success passed pass correct is_correct
	resolved is_resolved reward accuracy acc`)

// gateable are the scores that apply to every case.
func (c *comparison) gateable() []verdict.Axis {
	cases := c.incumbentCases()
	return slices.DeleteFunc(slices.Clone(c.axes), func(axis verdict.Axis) bool {
		return axis.Unbounded() || !c.appliesToAll(axis.Name, cases)
	})
}

// gated is the axis that the printed gate tests. sure is false if it is only the first of several.
func (c *comparison) gated() (axis verdict.Axis, sure bool) {
	gateable := c.gateable()
	for _, name := range outcomeNames {
		if outcome := findAxis(gateable, name); outcome != nil {
			return *outcome, true
		}
	}
	if len(gateable) == 0 {
		return c.axes[0], len(c.axes) == 1
	}
	return gateable[0], len(gateable) == 1
}

func (c *comparison) gate() string {
	axis, sure := c.gated()
	rule := fmt.Sprintf("rules: better: {axis: %s, beats: \"noise\"}\n", quote(axis.Name))
	if axis.Better == "lower" {
		rule = "// Lower is better on this axis, so a candidate must score less.\n" + rule
	}
	if !sure {
		rule = "// This is only the first of several axes. Name the one that matters.\n" + rule
	}
	return rule
}

func (a *Arm) selection() string {
	var fields, columns []string
	if a.Select.Arm != "" {
		fields = append(fields, "arm: "+quote(a.Select.Arm))
	}
	if a.Select.Scorer != "" {
		fields = append(fields, "scorer: "+quote(a.Select.Scorer))
	}
	for _, ours := range slices.Sorted(maps.Keys(a.Select.Columns)) {
		columns = append(columns, label(ours)+": "+quote(a.Select.Columns[ours]))
	}
	if len(columns) > 0 {
		fields = append(fields, "columns: {"+strings.Join(columns, ", ")+"}")
	}
	if len(fields) == 0 {
		return ""
	}
	return ", select: {" + strings.Join(fields, ", ") + "}"
}

func (a *Arm) spellSeeds() string {
	seeds := slices.Sorted(maps.Keys(a.seeds))
	if seeds[0] == 1 && seeds[len(seeds)-1] == len(seeds) {
		return fmt.Sprint(len(seeds))
	}
	return "[" + joinSeeds(a.seeds, ", ") + "]"
}

func quote(s string) string { return literal.String.Quote(s) }

var (
	bare     = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	keywords = []string{"true", "false", "null", "if", "for", "in", "let"}
)

// label quotes a field's name where CUE needs it.
func label(name string) string {
	if bare.MatchString(name) && !slices.Contains(keywords, name) {
		return name
	}
	return quote(name)
}
