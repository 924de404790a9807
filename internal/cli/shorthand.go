package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/store"
)

const shorthandHelp = "To name a run, give its folder, its name, or the first 4 or more digits of its id.\n" +
	"Or give latest, for the run that most recently began, ended, or was resumed or repeated."

// takingRuns lets latest, or the start of an id, stand for each of a command's arguments.
// The command sees only the run's path, and so prints no other name for it.
func takingRuns(t *terminal, cmd *cobra.Command) *cobra.Command {
	cmd.Long += "\n\n" + shorthandHelp
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		var paths []string
		for _, word := range words {
			path, err := findRun(t, cmd, word)
			if err != nil {
				return err
			}
			paths = append(paths, path)
		}
		return run(cmd, paths)
	}
	return cmd
}

// findRun gives the path that a word stands for, and says so unless the word is the run's name.
func findRun(t *terminal, cmd *cobra.Command, word string) (path string, err error) {
	switch {
	case cmd.Name() == "sign", cmd.Flags().Changed("decide"):
		path, err = store.ResolveToDecide(word)
	case cmd.Name() == "report":
		path, err = store.ResolveToReport(word)
	default:
		path, err = store.Resolve(word, "")
	}
	if err == nil && filepath.Base(path) != filepath.Base(word) {
		t.noted(word + " is " + path)
	}
	return path, err
}
