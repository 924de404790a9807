package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
)

// copyOfStudies is a workshop of its own, so that it makes no difference whether the module is in git.
func copyOfStudies(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, folder := range []string{"studies", "ledger", "corpus"} {
		require.NoError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(module, folder))))
	}
	return dir
}

func TestStudiesAreAsTheManualTellsThem(t *testing.T) {
	t.Parallel()
	dir := copyOfStudies(t)
	masterwork(t, dir, ok, "gate", "studies")
	records, _ := filepath.Glob(filepath.Join(dir, "studies", "*", "*", "record.json"))
	require.Len(t, records, 3)
	for _, path := range records {
		run := filepath.Dir(path)
		rec, err := results.ReadRecord(run)
		require.NoError(t, err)
		assert.NotContains(t, masterwork(t, dir, ok, "report", run, "--format", "markdown"), "ledger")

		rule := rec.Rules[0]
		row := fmt.Sprintf("| %.3f | %.3f | %+.3f [%+.3f, %+.3f] | `%s  (%s)` |", *rule.Incumbent, *rule.Candidate,
			*rule.Estimate, *rule.Low, *rule.High, rec.Verdict, strings.Join(rec.Stamps, ", "))
		assert.Contains(t, get(t, module, "docs", "studies.md"), row)

		// The journal of the study on public data is not committed, since it holds that data.
		if !strings.HasPrefix(rec.Run, "prompt-") {
			assert.Contains(t, masterwork(t, dir, ok, "verify", run), "is verified")
		}
	}
}
