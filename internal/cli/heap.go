package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets the heap grow by as much as is live, as Go does, but by more
// while it is small, or it would be collected every few cells, and by less once
// it is large. GOGC, if set, is left to rule.
func tuneCollector() {
	const leastSlack, mostSlack, leastPercent = 96 << 20, 300 << 20, 35
	if os.Getenv("GOGC") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), 8<<20)
	debug.SetGCPercent(max(leastPercent, int(100*min(max(live, leastSlack), mostSlack)/live)))
	// This is garbage at once, so the next collection calls again.
	runtime.AddCleanup(new([64]byte), func(struct{}) { tuneCollector() }, struct{}{})
}
