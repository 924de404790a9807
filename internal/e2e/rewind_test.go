package e2e

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// A script follows each of a hold's ways from the same state, without playing the run again.
func init() {
	scriptCommands["checkpoint"] = cmdCheckpoint
	scriptCommands["rewind"] = cmdRewind
}

// checkpoint saves the script's files, and the next step that follow would take.
func cmdCheckpoint(ts *testscript.TestScript, _ bool, _ []string) {
	saved, err := os.MkdirTemp("", "checkpoint")
	ts.Check(err)
	ts.Defer(func() { os.RemoveAll(saved) })
	ts.Check(os.CopyFS(saved, os.DirFS(ts.Getenv("WORK"))))
	ts.Setenv("CHECKPOINT", saved)
	ts.Setenv("CHECKPOINT_NEXT", *ts.Value("next").(*string))
}

// rewind goes back to the last checkpoint. It leaves the servers as they are.
func cmdRewind(ts *testscript.TestScript, _ bool, _ []string) {
	work, saved := ts.Getenv("WORK"), ts.Getenv("CHECKPOINT")
	if saved == "" {
		ts.Fatalf("there is no checkpoint")
	}
	entries, err := os.ReadDir(work)
	ts.Check(err)
	for _, entry := range entries {
		ts.Check(os.RemoveAll(filepath.Join(work, entry.Name())))
	}
	ts.Check(os.CopyFS(work, os.DirFS(saved)))
	*ts.Value("next").(*string) = ts.Getenv("CHECKPOINT_NEXT")
	*ts.Value("followed").(*string) = ts.ReadFile("stdout") + ts.ReadFile("stderr")
}
