package specs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Jsonnet is left out: it arrives here as JSON.
var fuzzedEndings = []string{".cue", ".json", ".yaml"}

func fuzzLoad(f *testing.F, load func(t *testing.T, path string) error) {
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte, language uint8) {
		path := filepath.Join(dir, "a"+fuzzedEndings[int(language)%len(fuzzedEndings)])
		require.NoError(t, os.WriteFile(path, content, 0o666))
		if err := load(t, path); err != nil {
			require.ErrorContains(t, err, filepath.Base(path), "the error gives no place")
		}
	})
}

func FuzzSpec(f *testing.F) {
	f.Add([]byte(`arms: incumbent: model: {endpoint: "http://h/v1", name: "m"}, scenes: s: {ask: "q", axes: ok: number: 4}, seeds: {from: 3, count: 2}, timeout: "5s"`), uint8(0))
	f.Add([]byte(`{"arms": {"incumbent": {"command": ["x"]}}, "scenes": {"s": {"ask": "q"}}, "seeds": [3, 4], "concurrency": 2}`), uint8(1))
	f.Add([]byte("arms:\n  incumbent: &a {command: [x]}\n  new: *a\nscenes:\n  s: {ask: q}\n"), uint8(2))
	fuzzLoad(f, func(t *testing.T, path string) error {
		s, err := Load(path)
		if err == nil {
			require.Equal(t, Incumbent, s.Arms[0].Name)
			require.Positive(t, s.Concurrency)
			require.Positive(t, s.Timeout)
			require.NotEmpty(t, s.Seeds)
			require.Len(t, slices.Compact(slices.Clone(s.Seeds)), len(s.Seeds))
		}
		return err
	})
}

func FuzzGate(f *testing.F) {
	f.Add([]byte(`rules: better: {axis: "correct", beats: "noise"}, attempts: 2`), uint8(0))
	f.Add([]byte(`{"rules": {"better": {"axis": "correct", "beats": 0.05}}}`), uint8(1))
	fuzzLoad(f, func(t *testing.T, path string) error {
		g, err := LoadGate(path)
		if err == nil {
			require.NotEmpty(t, g.Rules)
			require.GreaterOrEqual(t, g.Attempts, 0)
		}
		return err
	})
}
