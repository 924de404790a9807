package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/store"
)

const shorthandHelp = "A run is given as its folder, its name, the first 4 or more digits of its id, or as latest:\n" +
	"the run that most recently began, ended, or was resumed or repeated."

// takingRuns lets latest, or the start of an id, stand for each of a command's arguments.
// The command sees only the run's path, and so prints no other name for it.
func takingRuns(t *terminal, cmd *cobra.Command) *cobra.Command {
	cmd.Long += "\n\n" + shorthandHelp
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		var paths []string
		for _, word := range words {
			path, err := store.Resolve(word, "")
			if err != nil {
				return err
			}
			if filepath.Base(path) != filepath.Base(word) {
				t.noted(word + " is " + path)
			}
			paths = append(paths, path)
		}
		return run(cmd, paths)
	}
	return cmd
}
