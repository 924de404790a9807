package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A progress draws a bar on a terminal, and elsewhere a plain line now and then.
// It shows what is spent and the time that is left, and never a score.
type progress struct {
	out io.Writer

	mu       sync.Mutex
	bar      *progressbar.ProgressBar
	noun     string // what is being counted
	total    int
	began    time.Time
	resumed  int // those that were done by then
	lastLine time.Time
	spent    results.Expense
	// described is when the bar was last told what is spent.
	described time.Time
}

func (p *progress) setSpent(spent results.Expense) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spent = spent
}

// spending is empty until something is known to be spent.
func (p *progress) spending() string {
	switch {
	case p.spent.Cost != nil && *p.spent.Cost > 0:
		return ", $" + text.Number(*p.spent.Cost) + " spent"
	case p.spent.Tokens != nil && *p.spent.Tokens > 0:
		return fmt.Sprintf(", %.0f tokens spent", *p.spent.Tokens)
	}
	return ""
}

func (p *progress) show(doing, noun string, done, total int) {
	const lineEvery = 10 * time.Second
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.noun != noun || p.total != total || done == 0:
		p.begin(doing, noun, done, total)
	case p.bar != nil:
		if time.Since(p.described) >= redrawEvery {
			p.described = time.Now()
			p.bar.Describe(noun + "s" + p.spending())
		}
		_ = p.bar.Set(done - p.resumed) // a bar that cannot be drawn stops nothing
	case time.Since(p.lastLine) >= lineEvery && done > p.resumed:
		p.lastLine = time.Now()
		left := time.Since(p.began) / time.Duration(done-p.resumed) * time.Duration(total-done)
		fmt.Fprintf(p.out, "%d of %d %ss%s, about %v left\n", done, total, noun, p.spending(), left.Round(time.Second))
	}
}

const redrawEvery = 100 * time.Millisecond

func (p *progress) begin(doing, noun string, done, total int) {
	first := p.noun == ""
	if done > 0 && first {
		fmt.Fprintf(p.out, "resuming: %d of %d cells are kept\n", done, total)
	}
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	p.noun, p.total, p.resumed = noun, total, done
	p.began, p.lastLine = time.Now(), time.Now()
	if !isTerminal(p.out) {
		// A later stretch of the same grid needs no line of its own.
		if done == 0 || first {
			fmt.Fprintf(p.out, "%s %s\n", doing, text.Count(total-done, noun))
		}
		return
	}
	p.bar = progressbar.NewOptions(total-done,
		progressbar.OptionSetWriter(p.out),
		progressbar.OptionSetDescription(noun+"s"+p.spending()),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(redrawEvery),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
}

// interrupt prints a line while cells play. Their bar is drawn again below it.
func (p *progress) interrupt(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	fmt.Fprintln(p.out, line)
}

func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
