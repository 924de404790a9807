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
)

// The names under which the printed spec and gate are to be saved.
const (
	SpecFile = "recorded.cue"
	GateFile = "recorded.gate.cue"
)

func (p proposal) writeIDs(dir string) error {
	for _, s := range p.scenes {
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
func (s testScene) writeIDs(w io.Writer) error {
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
func (p proposal) spec(dir string) string {
	var out strings.Builder
	fmt.Fprintf(&out, `purpose: {
	question:    %s
	if_accepted: "it replaces the incumbent"
	if_rejected: "the incumbent stays"
}
`, quote("Is a candidate better than the incumbent on "+p.gated.Name+"?"))
	out.WriteString("// Point these at results made after the freeze. A run on the old ones uses up the attempt.\n")
	for _, a := range p.arms {
		file := quote(filepath.ToSlash(a.File))
		fmt.Fprintf(&out, "arms: %s: {recorded: %s%s}\n", label(a.Name), file, a.selection())
	}
	for _, s := range p.scenes {
		s.spell(&out, dir)
	}
	fmt.Fprintf(&out, "seeds: %s\ngate:  %q\n", p.arms[0].spellSeeds(), GateFile)
	return out.String()
}

func (s testScene) spell(out *strings.Builder, dir string) {
	fmt.Fprintf(out, "scenes: %s: {\n", label(s.name))
	if len(s.ids) > 0 {
		file := quote(filepath.ToSlash(text.Path(filepath.Join(dir, s.file))))
		fmt.Fprintf(out, "\tcases: %s // copy it out of the runs, which may be deleted\n", file)
	}
	for _, axis := range s.axes {
		fmt.Fprintf(out, "\taxes: %s: {reported: true, range: [%g, %g], better: %q} // check both\n",
			label(axis.Name), axis.Min, axis.Max, axis.Better)
	}
	out.WriteString("}\n")
}

func (p proposal) gate() string {
	rule := fmt.Sprintf("rules: better: {axis: %s, beats: \"noise\"}\n", quote(p.gated.Name))
	if p.gated.Better == "lower" {
		rule = "// Lower is better on this axis, so a candidate must score less.\n" + rule
	}
	if !p.sure {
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
