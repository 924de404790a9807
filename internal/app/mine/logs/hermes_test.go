package logs

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestAnExportIsReadAsPowerShellSavesItUnderAnyName(t *testing.T) {
	a, err := txtar.ParseFile("testdata/hermes.txtar")
	require.NoError(t, err)
	_, want, _ := strings.Cut(string(a.Comment), "\n\n")
	crlf := bytes.ReplaceAll(a.Files[0].Data, []byte("\n"), []byte("\r\n"))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	require.NoError(t, err)
	for name, data := range map[string][]byte{"a.json": wide, "a.txt": append([]byte("\ufeff"), crlf...)} {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, data, 0o600))
		require.Equal(t, want, read(t, path), name)
	}
}

func FuzzASecondHermesExportAddsNothing(f *testing.F) {
	samples(f, func(name string, a *txtar.Archive) {
		if strings.HasPrefix(name, "hermes") {
			f.Add(a.Files[0].Data)
		}
	})
	f.Fuzz(func(t *testing.T, data []byte) {
		events := func(exports int) (lines []string) {
			var got transcript
			s := newSet(t.Context(), &got)
			open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
			for range exports {
				s.files = append(s.files, &file{name: "a.jsonl", raw: open, header: header{format: Hermes}})
			}
			require.NoError(t, s.Read(func(int) {}))
			for line := range strings.Lines(got.String()) {
				if strings.Contains(line, `"`) { // not the report of a skip
					lines = append(lines, line)
				}
			}
			return lines
		}
		require.Equal(t, events(1), events(2))
	})
}
