package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets the heap grow by as much as is live, as Go does, but by more
// while it is small, or it would be collected every few cells, and by less once
// it is large. GOGC or GOMEMLIMIT, if set, is left to rule.
func tuneCollector(mostLive uint64) {
	const leastSlack, mostSlack, leastPercent = 96 << 20, 240 << 20, 30
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), 8<<20)
	// Memory that an earlier stage needed is free to use again: it adds nothing to the peak.
	mostLive = max(mostLive, live)
	percent := max(leastPercent, 100*max(min(max(live, leastSlack), mostSlack), mostLive-live)/live)
	debug.SetGCPercent(int(percent))
	debug.SetMemoryLimit(math.MaxInt64)
	if live > mostSlack {
		debug.SetMemoryLimit(int64(live*(100+percent)/100 + live/4)) // gives freed pages back promptly
	}
	// This is garbage at once, so the next collection calls again.
	runtime.AddCleanup(new([64]byte), func(struct{}) { tuneCollector(mostLive) }, struct{}{})
}
