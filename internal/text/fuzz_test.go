package text

import (
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzDecodeGivesUTF8(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xef\xbb\xbfa\rb", "\xff\xfea\x00", "\x00a\x00b", "caf\xe9", "é\n\xe9", "\xfe\xff\xd8\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if s, err := Decode(raw); err == nil {
			require.True(t, utf8.ValidString(s))
			require.NotContains(t, s, "\x00")
			require.False(t, strings.HasPrefix(s, "\ufeff"))
		}
	})
}

func FuzzAWindowsCopyIsTheSameText(f *testing.F) {
	f.Add("zoë\n😀\n")
	f.Fuzz(func(t *testing.T, s string) {
		if !utf8.ValidString(s) || strings.ContainsAny(s, "\r\x00\ufeff") {
			return
		}
		windows := "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n")
		var little, high []byte
		for _, unit := range utf16.Encode([]rune(windows)) {
			little, high = append(little, byte(unit), byte(unit>>8)), append(high, byte(unit>>8), byte(unit))
		}
		for _, raw := range [][]byte{[]byte(s), []byte(windows), little, high} {
			got, err := Decode(raw)
			require.NoError(t, err)
			require.Equal(t, s, got)
		}
	})
}
