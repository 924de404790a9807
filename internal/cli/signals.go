package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/masterwork/masterwork/internal/interrupt"
)

// watchSignals returns a context that a signal ends. After that, another signal ends the process at once.
//
// In a terminal, the first Ctrl-C lets the cells in flight finish. Anywhere else nobody is there to
// send a second one, and whoever sent the first may soon kill the process.
func watchSignals(t *terminal) (ctx context.Context, stop func()) {
	ctx, ending := interrupt.With(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	stderr, isFile := t.stderr.(*os.File)
	attended := isFile && term.IsTerminal(int(stderr.Fd()))
	go func() {
		defer signal.Stop(signals)
		for {
			select {
			case <-ctx.Done():
				return
			case received := <-signals:
				if received != os.Interrupt || !attended {
					ending.Now()
				} else if ending.Gently() {
					t.noted("stopping once the running cells have finished. Another Ctrl-C stops them at once, " +
						"which may count against the verdict")
				}
			}
		}
	}()
	return ctx, ending.Now
}
