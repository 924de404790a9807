package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector gives the heap a fixed slack while it is small, where Go's
// default would collect every few cells, and a share once it is large, where
// that would double it. GOGC, if set, is left to rule.
func tuneCollector() {
	const slack, leastPercent = 64 << 20, 35
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*slack/max(live[0].Value.Uint64(), 8<<20))))
	// This is garbage at once, so the next collection calls again.
	runtime.AddCleanup(new([64]byte), func(struct{}) { tuneCollector() }, struct{}{})
}
