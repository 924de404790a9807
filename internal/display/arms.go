package display

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// ArmsOf lists a record's arms, the incumbent first. That may have another name, but has no rows.
func ArmsOf(rec *results.Record) []string {
	var candidates []string
	for _, row := range slices.Concat(rec.Rules, rec.Ungated) {
		if row.Arm != "" && !slices.Contains(candidates, row.Arm) {
			candidates = append(candidates, row.Arm)
		}
	}
	rowless := slices.Collect(maps.Keys(rec.Usage))
	for hashed := range rec.Hashes {
		if arm, isArm := strings.CutPrefix(hashed, "arms."); isArm {
			rowless = text.AppendNew(rowless, arm)
		}
	}
	slices.Sort(rowless)
	rowless = slices.DeleteFunc(rowless, func(arm string) bool {
		return slices.Contains(candidates, arm) || slices.Contains(Unplayed(rec), arm)
	})
	if i := slices.Index(rowless, specs.Incumbent); i >= 0 {
		return slices.Concat(rowless[i:i+1], candidates, rowless[:i], rowless[i+1:])
	}
	if len(rowless) == 0 && len(rec.Usage) == 0 { // nothing names the incumbent
		return text.AppendNew([]string{specs.Incumbent}, candidates...)
	}
	return slices.Concat(rowless, candidates)
}
