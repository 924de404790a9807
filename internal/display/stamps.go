package display

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/stamp"
)

// RunStamps leaves out the stamps that are true of one candidate alone.
func RunStamps(stamps []string) []string {
	return slices.DeleteFunc(append([]string{}, stamps...), func(s string) bool {
		return stamp.Define(s).Owner == stamp.OfArm
	})
}

// JoinAttempts spells attempts that follow one another as one stamp, such as attempt=1-7/7.
func JoinAttempts(stamps []string) (joined []string) {
	var at, first, last, allowed int // of the stamp that is being added to
	for _, s := range stamps {
		var k, n int
		_, err := fmt.Sscanf(s, stamp.Attempt+"=%d/%d", &k, &n)
		switch {
		case err != nil:
			joined = append(joined, s)
		case n == allowed && k == last+1:
			last = k
			joined[at] = fmt.Sprintf("%s=%d-%d/%d", stamp.Attempt, first, last, allowed)
		default:
			at, first, last, allowed = len(joined), k, k, n
			joined = append(joined, s)
		}
	}
	return joined
}
