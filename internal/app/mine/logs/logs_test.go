package logs

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
)

// A transcript is a sink that spells out all that it is given.
type transcript struct {
	strings.Builder
	tokens int64
}

func (t *transcript) Begin(Conversation) {}

func (t *transcript) Event(e Event) error {
	if e.Copied && e.Usage == nil {
		return nil
	}
	fmt.Fprintf(t, "%d %s %s %q", e.Line, e.Author, e.Type, e.Content)
	if e.Failed {
		t.WriteString(" failed")
	}
	if e.Usage != nil {
		t.tokens += e.Usage.Total()
		fmt.Fprintf(t, " %v", *e.Usage)
	}
	t.WriteString("\n")
	return nil
}

func (t *transcript) Skip(why Reason, _, _ string, line int) {
	if why != Bookkeeping {
		fmt.Fprintf(t, "%d %s\n", line, why)
	}
}

func read(t *testing.T, paths ...string) string {
	var got transcript
	set, err := Find(t.Context(), paths, &got)
	require.NoError(t, err)
	defer set.Close()
	require.NoError(t, set.Read(func(int) {}))
	return fmt.Sprintf("%stokens %d\n", got.String(), got.tokens)
}

// samples visits the archives in testdata. The comment of each says what its files must give.
func samples(tb testing.TB, visit func(name string, a *txtar.Archive)) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	require.NotEmpty(tb, paths)
	for _, path := range paths {
		a, err := txtar.ParseFile(path)
		require.NoError(tb, err)
		visit(filepath.Base(path), a)
	}
}

func TestSamples(t *testing.T) {
	z, _ := zstd.NewWriter(nil)
	samples(t, func(name string, a *txtar.Archive) {
		t.Run(name, func(t *testing.T) {
			for i, f := range a.Files {
				if strings.HasSuffix(f.Name, ".zst") {
					a.Files[i].Data = z.EncodeAll(f.Data, nil)
				}
			}
			dir := t.TempDir()
			require.NoError(t, txtar.Write(a, dir))
			_, want, _ := strings.Cut(string(a.Comment), "\n\n")
			require.Equal(t, want, read(t, dir, dir))
		})
	})
}

func TestNoLinkIsFollowed(t *testing.T) {
	dir, other := t.TempDir(), filepath.Join(t.TempDir(), "s.jsonl")
	require.NoError(t, os.WriteFile(other, []byte(`{"type":"user","message":{"content":"hi"}}`), 0o600))
	if os.Symlink(other, filepath.Join(dir, "s.jsonl")) != nil {
		t.Skip("no links here")
	}
	require.Equal(t, "0 unopened\ntokens 0\n", read(t, dir))
	require.Contains(t, read(t, filepath.Join(dir, "s.jsonl")), "person")
}

func TestAHugeRecordIsSkippedAndReported(t *testing.T) {
	dir, huge := t.TempDir(), `{"text":"`+strings.Repeat("a", largest)+`"}`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "conversations.json"), []byte("["+huge+`,{"chat_messages":[{"sender":"human","text":"a"}]}]`), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "s.jsonl"), []byte(huge+"\n"+`{"type":"user","message":{"content":"b"}}`), 0o600))
	require.Equal(t, "1 corrupt\n1 person message \"a\"\n1 corrupt\n2 person message \"b\"\ntokens 0\n", read(t, dir))
}

func FuzzRead(f *testing.F) {
	samples(f, func(_ string, a *txtar.Archive) {
		for _, file := range a.Files {
			f.Add(file.Data)
		}
	})
	f.Fuzz(func(t *testing.T, data []byte) {
		var got transcript
		s := newSet(context.Background(), &got)
		for _, name := range []string{"a.jsonl", "b.jsonl", "conversations.json"} {
			s.consider(&file{name: name, raw: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}, false)
		}
		s.order()
		require.NoError(t, s.Read(func(int) {}))
	})
}
