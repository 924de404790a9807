package scene

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/specs"
)

// NamesServerAxis reports whether a loaded scene's axis is a server axis, and not a check of the same name.
func NamesServerAxis(a specs.Axis) bool { return a.Check == "" && cell.ServerAxis(a.Name) }

// vetServerAxes refuses what a scene cannot change of a server axis.
// It must follow the setting, since a world may have an axis of its own by that name.
func (l loader) vetServerAxes() error {
	for n, a := range l.Axes {
		if !NamesServerAxis(a) {
			continue
		}
		const rename = "; a check of your own may take the name"
		switch {
		case a.BetterGiven || a.Pass.Tries() > 0:
			return fault.At(a.Place, "is built in, and takes neither better nor pass").Hint("remove that" + rename)
		case a.Name == cell.CacheShare && (a.Min != 0 || a.Max != 1):
			return fault.At(a.Place, "is built in, and runs from 0 to 1").Hint("write cache_share: {}" + rename)
		case a.Name == cell.FirstTokenSeconds:
			l.Axes = slices.Clone(l.Axes) // they are the spec's
			l.Axes[n].Better = "lower"
		}
	}
	return nil
}

// appendServer gives no score to a cell that was cut short, or of which the server did not say enough.
// Nor does a stored play get one, since it met the server on another day.
func appendServer(scores []cell.Score, axes []string, play *cell.Play) []cell.Score {
	for _, axis := range axes {
		score := cell.Score{Axis: axis}
		switch {
		case cutShort(play), play.Receipt.Reused():
		case axis == cell.FirstTokenSeconds:
			score.Value = play.FirstToken
		case play.Tokens != nil && play.InputTokens > 0:
			// Tokens is nil if any turn's are unknown, and the other turns must not stand for the cell.
			score.Value = new(play.CachedTokens / play.InputTokens)
		}
		scores = append(scores, score)
	}
	return scores
}
