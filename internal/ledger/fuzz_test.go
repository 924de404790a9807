package ledger

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/seal"
)

// Each entry is given the name that its content asks for, to get past the sum.
func FuzzALedgerThatReadsCanBeUsed(f *testing.F) {
	f.Add([]byte(`{"format":1,"kind":"run","journal":"j","inputs":"AAAAAAAAAAEAAAAAAAAAAg=="}`), uint8(0))
	f.Add([]byte(`{"format":1,"journal":"j","number":1,"record":{"verdict":"ACCEPTED"}}`), uint8(1))
	f.Add([]byte(`{"format":1,"journal":"j"}`), uint8(1))
	f.Add([]byte(`{"format":1}`), uint8(2))
	f.Fuzz(func(t *testing.T, content []byte, kind uint8) {
		dir, ending := t.TempDir(), []string{startEnding, endEnding, examEnding}[kind%3]
		for _, name := range []string{"a-", "b-"} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name+sum(content)+ending), content, 0o666))
		}
		l, err := Read(dir)
		if err != nil {
			require.ErrorContains(t, err, ending)
			return
		}
		require.Equal(t, 2, len(l.Starts)+len(l.Ends)+len(l.Exams))
		for _, e := range l.Ends {
			require.NotNil(t, l.LastEnd(e.Journal).Record)
		}
	})
}

func FuzzTheQuickSumPassesNoEdit(f *testing.F) {
	f.Add([]byte(`{"format": 1, "b": [1.50, {"z": null, "y": "<&>"}, []], "a": {}}`))
	f.Add([]byte(`{"format": 1, "a": 2, "a": 1, "a b": "\\<"}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		if !knownFormat(content) {
			return
		}
		// Only a canonical spelling can match a name.
		sorted := sortKeys(content)
		if sorted == seal.Canonical([]byte(sorted)) && json.Valid([]byte(sorted)) {
			require.Equal(t, seal.Canonical(content), sorted)
		}
	})
}

func FuzzInputsFindEachOfTheirOwn(f *testing.F) {
	f.Add([]byte("AAAAAAAAAAEAAAAAAAAAAg=="))
	f.Add([]byte("AAAAAAAAAAIAAAAAAAAAAQ=="))
	f.Fuzz(func(t *testing.T, spelled []byte) {
		var in, again Inputs
		if in.UnmarshalText(spelled) != nil {
			return
		}
		for _, p := range in {
			require.True(t, in.HasAny([]uint64{p}))
		}
		spelled, err := in.MarshalText()
		require.NoError(t, errors.Join(err, again.UnmarshalText(spelled)))
		require.Equal(t, in, again)
	})
}
