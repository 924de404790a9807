package seal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHashKeepsPartsApart(t *testing.T) {
	require.NotEqual(t, Hash("ab", "c"), Hash("a", "bc"))
	require.NotEqual(t, Hash("a"), Hash("a", ""))
	require.Equal(t, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", Hash())
}

func TestCanonicalIgnoresSpellingAndKeepsLargeIntegers(t *testing.T) {
	require.Equal(t, Canonical([]byte(`{"b": [1.0, 0.70], "a": 0}`)), Canonical([]byte(`{"a":0.0,"b":[1,0.7]}`)))
	require.NotEqual(t, Canonical([]byte(`9007199254740993`)), Canonical([]byte(`9007199254740992`)))
}

func TestEveryByteOfAPieceIsSealed(t *testing.T) {
	piece := Piece{
		Seal: Seal{CorpusHash: "c", ScriptHash: "s", QuestionSeed: 3, Date: "2026-01-02", Name: "A: \"b\"\n---", Model: "m", Params: "{}", ModelHash: "h"},
		Text: "First.\n---\nseal: \"not a header\"\n\nLast.",
	}
	file := piece.Format()
	parsed, err := Parse(file)
	require.NoError(t, err)
	require.Equal(t, piece, parsed)

	for i := range len(strings.TrimSpace(file)) {
		_, err := Parse(file[:i] + "~" + file[i+1:])
		require.ErrorIs(t, err, ErrBroken, "byte %d", i)
	}
}
