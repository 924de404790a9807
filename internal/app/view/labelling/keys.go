package labelling

import (
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/scene"
)

// A choice is a label, with the words on its button and its key. The key is empty once all are taken.
type choice struct{ Label, Words, Key string }

const (
	digits = "123456789"
	// letters leaves out r, s and u, which are the keys of the reason, skip and undo.
	letters = "abcdefghijklmnopqtvwxyz"
)

var votes = []choice{{scene.First, "Reply 1", "1"}, {scene.Second, "Reply 2", "2"}, {scene.Tie, "Tie", "t"}}

// choicesOf numbers the labels, as the terminal does. Where one is a number itself, a digit stands only for that digit.
func choicesOf(r *scene.Rubric) (choices []choice) {
	if r.Pairwise {
		return votes
	}
	free := digits + letters
	if slices.ContainsFunc(r.Names(), isNumber) {
		free = letters
	}
	for _, name := range r.Names() {
		c := choice{Label: name, Words: name}
		switch {
		case len(name) == 1 && isNumber(name):
			c.Key = name
		case free != "":
			c.Key, free = free[:1], free[1:]
		}
		choices = append(choices, c)
	}
	return choices
}

func isNumber(name string) bool {
	_, err := strconv.ParseFloat(name, 64)
	return err == nil
}
