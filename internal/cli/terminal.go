package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
)

// A terminal is the two output streams. All that it prints is made inert
// first, since much of it comes from cases and replies.
type terminal struct {
	stdout, stderr io.Writer
	failed         error // the first write to stdout that did not go through
	asJSON         bool  // --json was given, so stdout takes nothing else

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
	widths := columnWidths(rows)
	for _, row := range rows {
		line := ""
		for i, entry := range row {
			line += padded(entry, widths[i]) + columnGap
		}
		t.printf("%s\n", strings.TrimRight(line, " "))
	}
}

func (t *terminal) json(v any) error {
	data, err := disk.JSON(v)
	t.raw(text.InertJSON(data))
	return err
}

// fields are those of a JSON object that no stored file has.
type fields map[string]any

// jsonObject adds the format's version, as a stored file has it.
func (t *terminal) jsonObject(object fields) error {
	object["format"] = results.Format
	return t.json(object)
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
