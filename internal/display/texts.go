package display

import (
	"maps"
	"slices"

	"github.com/masterwork/masterwork/results"
)

// ChangedTexts names, in order, the files of overlays and skills in which two arms are known to differ.
// Arms of one run have the same names. Of two runs, one may not have kept a file, and then nothing is known.
func ChangedTexts(a, b results.Arm) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.Texts)), func(name string) bool {
		other, known := b.Texts[name]
		return !known || other == a.Texts[name]
	})
}
