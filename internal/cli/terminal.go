package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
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

	mu       sync.Mutex
	bar      *progressbar.ProgressBar
	noun     string // what is being counted
	total    int
	began    time.Time
	resumed  int // cells that were done by then
	lastLine time.Time
}

func newTerminal(stdout, stderr io.Writer) *terminal {
	return &terminal{stdout: stdout, stderr: stderr}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func (t *terminal) raw(data []byte) {
	t.endProgress()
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

// note may be called while cells play. Their bar is drawn again below it.
func (t *terminal) note(s string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bar != nil {
		_ = t.bar.Clear()
	}
	fmt.Fprintln(t.stderr, text.Inert(s))
}

func (t *terminal) noted(s string) {
	if !strings.HasPrefix(s, "warning: ") {
		s = "note: " + s
	}
	t.note(s)
}

func (t *terminal) options(out string) runner.Options {
	return runner.Options{
		Out: out, Note: t.noted,
		Progress:  func(done, total int) { t.progress("playing", "cell", done, total) },
		Labelling: func(done, total int) { t.progress("asking the judge for", "label", done, total) },
	}
}

// progress draws a bar on a terminal, and elsewhere a plain line now and then.
func (t *terminal) progress(doing, noun string, done, total int) {
	const lineEvery = 10 * time.Second
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.noun != noun || t.total != total || done == 0:
		if done > 0 && t.noun == "" {
			fmt.Fprintf(t.stderr, "resuming: %d of %d cells are kept\n", done, total)
		}
		t.total = total
		if t.bar != nil {
			_ = t.bar.Clear()
		}
		t.noun = noun
		t.began, t.lastLine = time.Now(), time.Now()
		t.resumed = done
		if !isTerminal(t.stderr) {
			fmt.Fprintf(t.stderr, "%s %s\n", doing, text.Count(total-done, noun))
			return
		}
		t.bar = progressbar.NewOptions(total-done,
			progressbar.OptionSetWriter(t.stderr),
			progressbar.OptionSetDescription(noun+"s"),
			progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish(),
		)
	case t.bar != nil:
		_ = t.bar.Set(done - t.resumed) // a bar that cannot be drawn stops nothing
	case time.Since(t.lastLine) >= lineEvery && done > t.resumed:
		t.lastLine = time.Now()
		left := time.Since(t.began) / time.Duration(done-t.resumed) * time.Duration(total-done)
		fmt.Fprintf(t.stderr, "%d of %d %ss, about %v left\n", done, total, noun, left.Round(time.Second))
	}
}

func (t *terminal) endProgress() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bar != nil {
		_, t.bar = t.bar.Clear(), nil
	}
}
