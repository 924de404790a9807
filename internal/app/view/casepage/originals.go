package casepage

import (
	"bytes"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workdir"
)

// An originalOf gives what a changed file held when the arm began. The error is fs.ErrNotExist if the arm made it.
type originalOf func(path string, after []byte) ([]byte, error)

// findOriginals is nil if those of a play are not known.
func findOriginals(c *playedCase, play *cell.Play) originalOf {
	player := playerOf(c)
	if kept := keptOriginals(c, player, play); kept != nil {
		return func(path string, _ []byte) ([]byte, error) { return kept.Of(path) }
	}
	// Beside the scene's workdir, what a setup did would pass for the arm's doing.
	if c.scene == nil || c.scene.Setup != nil || player.Hash("scenes") != c.run.Hash("scenes") {
		return nil
	}
	dir := scene.UnchangedWorkdir(c.scene)
	if dir == "" {
		return nil
	}
	return func(path string, after []byte) ([]byte, error) {
		// The scene's hash leaves some folders out, so what they held is not known.
		unhashed := slices.ContainsFunc(strings.Split(path, "/"), proc.ShapesNothing)
		before, err := workdir.ReadText(dir, path)
		// The original of a file that had a key struck from it may hold that key.
		if unhashed || err == nil && bytes.Contains(after, []byte(provider.Struck)) {
			return nil, workdir.ErrNoText
		}
		return before, err
	}
}

// keptOriginals looks for those of a reused play in the run that first played it.
func keptOriginals(c *playedCase, player *catalog.Run, play *cell.Play) *workdir.Originals {
	if !play.Receipt.Reused() {
		return scene.Originals(player.Dir, play)
	}
	first := c.request.Now.Find(play.Receipt.From)
	if first == nil || first.Hash("scenes") != player.Hash("scenes") || c.request.Withheld(first) != nil {
		return nil
	}
	return scene.Originals(first.Dir, play)
}
