package stamp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
)

// Count spells a stamp such as "failed=3".
func Count(name string, n int) string { return fmt.Sprintf("%s=%d", name, n) }

// OutOf spells a stamp such as "attempt=1/3".
func OutOf(name string, k, n int) string { return fmt.Sprintf("%s=%d/%d", name, k, n) }

// Name returns a stamp without its value.
func Name(stamp string) string {
	name, _, _ := strings.Cut(stamp, "=")
	return name
}

// Has reports whether one of the stamps has this name, with any value.
func Has(stamps []string, name string) bool {
	return slices.ContainsFunc(stamps, func(stamp string) bool { return Name(stamp) == name })
}

// Add appends each stamp that the list does not hold yet.
func Add(stamps []string, more ...string) []string { return text.AppendNew(stamps, more...) }

// Without returns a copy of the stamps that lacks those of one name.
func Without(stamps []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(stamps), func(stamp string) bool { return Name(stamp) == name })
}

// OnAxis returns the stamps that apply to an axis of this kind.
func OnAxis(kind string, stamps []string) []string {
	// Another tool does not say which of its scores a judge had a hand in.
	if kind == cell.Judged || slices.Contains(stamps, Recorded) {
		return stamps
	}
	judgedOnly := func(stamp string) bool { return Define(stamp).JudgedOnly }
	if !slices.ContainsFunc(stamps, judgedOnly) {
		return stamps
	}
	return slices.DeleteFunc(slices.Clone(stamps), judgedOnly)
}

// Lasting returns the stamps of a stored run that stay true when its plays are scored again.
func Lasting(stamps []string) []string {
	// A recorded source may have been cut short, which the run's own looks do not show.
	recorded := slices.Contains(stamps, Recorded)
	return slices.DeleteFunc(slices.Clone(stamps), func(stamp string) bool {
		if recorded && Name(stamp) == StoppedEarly {
			return false
		}
		return !Define(stamp).Lasting
	})
}
