package mine

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAnExportIsReadFromItsZip(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	w, _ := archive.Create("data/conversations.json")
	_, _ = w.Write([]byte(`[{"chat_messages":[{"sender":"human","text":"hello"}]}]`))
	require.NoError(t, archive.Close())
	path := filepath.Join(t.TempDir(), "export.zip")
	require.NoError(t, os.WriteFile(path, data.Bytes(), 0o600))

	s, err := Run(t.Context(), Options{Paths: []string{path}, Out: t.TempDir()})
	require.NoError(t, err)
	require.Equal(t, 1, s.Authors["person"])
	require.Nil(t, s.Tokens)
}

func TestNoConversationIsOnBothSides(t *testing.T) {
	var cases []draftCase
	for i, family := range []string{"a", "b", "c", "a", "d"} {
		cases = append(cases, draftCase{Question: string(rune('p' + i)), family: family, at: time.Date(2026, 3, 1+i, 0, 0, 0, 0, time.UTC)})
	}
	d, err := writeCases(filepath.Join(t.TempDir(), "cases.jsonl"), cases, len(cases))
	require.NoError(t, err)
	require.Equal(t, &Draft{Development: 2, Holdout: 2, From: "2026-03-03T00:00:00Z", Straddling: 1}, d)
}

func TestWhatLooksLikeACorrection(t *testing.T) {
	for _, s := range []string{"No, use tabs", "That’s not what I asked for", "why did you delete it?", "Don't touch the tests"} {
		require.Positive(t, strength(s, false, false), s)
	}
	for _, s := range []string{"Now add a test", "No, thanks", "don't forget the docs", "Nothing else"} {
		require.Zero(t, strength(s, false, false), s)
	}
	require.Zero(t, strength("No.", false, true), "an answer")
	require.Zero(t, strength("continue", true, false))
	require.Positive(t, strength("use the other file", true, false))
}
