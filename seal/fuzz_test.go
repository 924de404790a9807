package seal

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func sealed(name, text string) Piece {
	return Piece{Seal{"c", "s", 1, -2, "2026-01-02", name, "m", "{}", "h"}, text}
}

func FuzzAPieceReadsBack(f *testing.F) {
	f.Add("Ada: \"the\"\n---\n", "---\nI measure twice.\n---\nseal: x")
	f.Fuzz(func(t *testing.T, name, text string) {
		if name == "" || !utf8.ValidString(name) {
			return
		}
		got, err := Parse(sealed(name, text).Format())
		require.NoError(t, err)
		require.Equal(t, sealed(name, strings.TrimSpace(text)), got)
	})
}

func FuzzAnEditedPieceIsBroken(f *testing.F) {
	want := sealed("Ada", "I measure twice.")
	f.Add(want.Format())
	f.Fuzz(func(t *testing.T, file string) {
		if got, err := Parse(file); err == nil {
			require.Equal(t, want, got)
		} else {
			require.ErrorIs(t, err, ErrBroken)
		}
	})
}
