package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/verify"
)

func TestResultsThatAreReadOtherwiseTodayAreNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	put := func(name, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	put("old.csv", "case_id,ok\na,0\nb,1\n")
	put("new.csv", "case_id,ok\na,1\nb,1\n")
	put("spec.cue", `purpose: question: "q"
		arms: {incumbent: recorded: "old.csv", new: recorded: "new.csv"}
		scenes: s: {cases: [{id: "a"}, {id: "b"}], axes: ok: reported: true}`)
	rec := record(t, dir, ok, "spec.cue")
	run, err := store.View(filepath.Join(dir, rec.Dir), "")
	require.NoError(t, err)
	defer run.Close()
	p, err := plan.LoadStored(filepath.Join(dir, "spec.cue"), run.Journal.Header, &rec)
	require.NoError(t, err)
	require.Empty(t, verify.RecordedToday(run, p))

	put("new.csv", "case_id,ok\na,0\nb,1\n")
	require.NoError(t, os.Remove(filepath.Join(dir, "old.csv")))
	warnings := verify.RecordedToday(run, p)
	require.Len(t, warnings, 1)
	require.Regexp(t, `results of new are read differently today.*differ in 1 cell. rescore`, warnings[0])
}
