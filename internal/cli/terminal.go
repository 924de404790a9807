package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
)

// A terminal is the two output streams. All that it prints is made inert
// first, since much of it comes from cases and replies.
type terminal struct {
	stdout, stderr io.Writer
	failed         error // the first write to stdout that did not go through

	progress progress
}

func newTerminal(stdout, stderr io.Writer) *terminal {
	return &terminal{stdout: stdout, stderr: stderr, progress: progress{out: stderr}}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func (t *terminal) raw(data []byte) {
	t.progress.end()
	if _, err := t.stdout.Write(data); err != nil && t.failed == nil {
		t.failed = err
	}
}

func (t *terminal) printf(format string, args ...any) {
	t.raw([]byte(text.Inert(fmt.Sprintf(format, args...))))
}

// labelled prints a text with its later lines under its first.
func (t *terminal) labelled(label, body string) {
	if body != "" {
		t.printf("%s%s\n", label, strings.ReplaceAll(body, "\n", "\n"+strings.Repeat(" ", len(label))))
	}
}

func (t *terminal) table(rows [][]string) {
	var out bytes.Buffer
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // into memory
	for line := range strings.Lines(out.String()) {
		t.printf("%s\n", strings.TrimRight(line, " \n"))
	}
}

func (t *terminal) json(v any) error {
	data, err := disk.JSON(v)
	safe := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if text.Obeyed(r) { // JSON leaves some of these as they are
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	t.raw(safe)
	return err
}

// note may be called while cells play.
func (t *terminal) note(s string) { t.progress.interrupt(text.Inert(s)) }

func (t *terminal) noted(s string) {
	if !strings.HasPrefix(s, "warning: ") {
		s = "note: " + s
	}
	t.note(s)
}

func (t *terminal) options(out string) runner.Options {
	return runner.Options{
		Out: out, Note: t.noted,
		Progress:  func(done, total int) { t.progress.show("playing", "cell", done, total) },
		Spending:  t.progress.setSpent,
		Labelling: func(done, total int) { t.progress.show("asking the judge for", "label", done, total) },
	}
}
