package qualify

import (
	"slices"

	"github.com/masterwork/masterwork/internal/scene"
)

// unswapped has each pair's second vote name the replies as its row does.
func unswapped(given [][2]string) [][2]string {
	given = slices.Clone(given)
	for i := range given {
		given[i][1] = scene.Swapped(given[i][1])
	}
	return given
}

func rightByOrder(questions []scene.Question, given [][2]string) []int {
	right := make([]int, 2)
	for i, q := range questions {
		for order, vote := range given[i] {
			if vote == q.Label {
				right[order]++
			}
		}
	}
	return right
}

// outcome is what two votes come to in a run. It is empty unless both were given.
func outcome(r *scene.Rubric, votes [2]string) string {
	first, hasFirst := r.Find(votes[0])
	second, hasSecond := r.Find(votes[1])
	switch mean := (first.Score + second.Score) / 2; {
	case !hasFirst || !hasSecond:
		return ""
	case mean > scene.Even:
		return scene.First
	case mean < scene.Even:
		return scene.Second
	}
	return scene.Tie
}

// levelPlaces shares the counts of the two places evenly. Every row is asked in both orders, so a guess is
// right as often whichever reply the file puts first.
func levelPlaces(labels []string, counts []float64) {
	first, second := slices.Index(labels, scene.First), slices.Index(labels, scene.Second)
	mean := (counts[first] + counts[second]) / 2
	counts[first], counts[second] = mean, mean
}
