package plan

import (
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/limit"
)

// spellSeeds gives "1-5,9".
func spellSeeds(seeds []int) string {
	var runs []string
	for i := 0; i < len(seeds); i++ {
		run := strconv.Itoa(seeds[i])
		from := i
		for i+1 < len(seeds) && seeds[i+1] == seeds[i]+1 {
			i++
		}
		if i > from {
			run += "-" + strconv.Itoa(seeds[i])
		}
		runs = append(runs, run)
	}
	return strings.Join(runs, ",")
}

// readSeeds undoes spellSeeds.
func readSeeds(spelt string) (seeds []int) {
	for run := range strings.SplitSeq(spelt, ",") {
		from, to, _ := strings.Cut(run, "-")
		first, _ := strconv.Atoi(from) // a wrong seed shows as cells that are not in the grid
		last, _ := strconv.Atoi(to)
		for seed := first; seed <= max(first, last) && len(seeds) <= limit.Cells; seed++ {
			seeds = append(seeds, seed)
		}
	}
	return seeds
}
