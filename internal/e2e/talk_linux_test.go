package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
)

func TestAKillInMidConversationLosesOnlyThatCellAndLeavesNoProcess(t *testing.T) {
	t.Parallel()
	s := &server{}
	dir := talkShop(t, s, `
		arms: incumbent: {command: ["talker", "{{mcp_url}}"], mcp: own: {command: ["deskserver", "stubborn"], tools: ["add"]}}
		scenes: help: {
			cases: [{id: "a", then: "bye"}, {id: "b", then: "stall"}, {id: "c", then: "farewell"}]
			mcp: desk: {command: ["deskserver"], tools: ["count"]}
			conversation: {model: {endpoint: "$ENDPOINT", name: "customer"}, brief: "{{id}} says: do count|{{then}}"}
			axes: counted: {contains: "count 1", over: "all"}
		}
		concurrency: 3`)
	cmd := command(dir, "run", "spec.cue")
	cmd.Env = append(os.Environ(), "STALL=1", "PIDS=servers")
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	soon(t, "two cells are done, and one is in its second turn", func() bool {
		journals, _ := filepath.Glob(filepath.Join(dir, "runs", "*", "journal.jsonl"))
		stalled, _ := os.ReadFile(filepath.Join(dir, "pids"))
		return len(journals) == 1 && len(stalled) > 0 && strings.Count(get(t, journals[0]), `"status":"done"`) == 2
	})
	pids := strings.Fields(get(t, dir, "pids") + get(t, dir, "servers"))
	living := 0
	for _, pid := range pids {
		if alive(pid) {
			living++
		}
	}
	require.Equal(t, 3, living, "the stalled program and its two servers")
	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())
	allEnd(t, pids)

	s.drain()
	rec := record(t, dir, ok, "spec.cue")
	assert.Equal(t, results.Cells{Planned: 3, Done: 3}, rec.Cells)
	asked := s.drain()
	require.Len(t, asked, 3)
	for _, body := range asked {
		assert.Contains(t, body, "b says")
	}
}

// A census is what this process holds.
type census struct{ files, goroutines, heap int }

func takeCensus() census {
	// The second collection empties the pools of spare buffers.
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	files, _ := os.ReadDir("/proc/self/fd")
	return census{len(files), runtime.NumGoroutine(), int(memory.HeapAlloc)}
}

// censusOfRun plays a spec in this process, and takes a census as each of the marks is reached.
func censusOfRun(t testing.TB, dir string, cells int, marks ...int) (taken []census) {
	result, err := runner.Run(t.Context(), filepath.Join(dir, "spec.cue"), runner.Options{Progress: func(done, _ int) {
		if len(taken) < len(marks) && done == marks[len(taken)] {
			taken = append(taken, takeCensus())
		}
	}})
	require.NoError(t, err)
	require.Equal(t, results.Cells{Planned: cells, Done: cells}, result.Record.Cells, result.Record.Reason)
	return taken
}

// forgetful answers as the test server does, and keeps no request.
func forgetful() http.Handler {
	s := &server{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.ServeHTTP(w, r)
		s.drain()
	})
}

// atOnce answers no request of a user until so many are waiting.
func atOnce(count int, inner http.Handler) http.Handler {
	var mu sync.Mutex
	arrived, all := 0, make(chan struct{})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(`"customer"`)) {
			mu.Lock()
			arrived++
			if arrived == count {
				close(all)
			}
			mu.Unlock()
			select {
			case <-all:
			case <-r.Context().Done():
			}
		}
		inner.ServeHTTP(w, r)
	})
}

// manyConversations has a service for its arm, so that each cell also holds a port for its tools.
func manyConversations(t testing.TB, cells int) string {
	return talkShop(t, atOnce(200, forgetful()), fmt.Sprintf(`
		arms: incumbent: http: {url: "$ENDPOINT/talk", reply: "text", body: {input: "{{input}}", history: "{{history}}", mcp_url: "{{mcp_url}}"}}
		scenes: s: {conversation: {model: {endpoint: "$ENDPOINT", name: "customer"}, brief: "says: one|do note|three"}, axes: {}}
		seeds: %d
		timeout: "1m"
		concurrency: 200`, cells))
}

// manyServers plays one cell at a time, so that a census does not vary with the cells under way.
func manyServers(t testing.TB, cells int) string {
	return talkShop(t, forgetful(), fmt.Sprintf(`
		arms: incumbent: model: {endpoint: "$ENDPOINT", name: "clerk"}
		scenes: s: {ask: "do count", mcp: desk: command: ["deskserver"], axes: fresh: contains: "count 1"}
		seeds: %d
		concurrency: 1`, cells))
}

func TestTwoHundredConversationsGoOnAtOnceAndLeaveNoListener(t *testing.T) {
	listening := func() int { return strings.Count(get(t, "/proc/self/net/tcp"), " 00000000:0000 0A ") }
	dir := manyConversations(t, 400)
	before := listening()
	censusOfRun(t, dir, 400)
	// Tests in other processes may have opened a few meanwhile.
	assert.Less(t, listening(), before+50)
}

func TestCellsThatEachStartAServerLeaveNothingOpen(t *testing.T) {
	taken := censusOfRun(t, manyServers(t, 60), 60, 10, 60)
	// The last cell's connections may still be closing.
	assert.InDelta(t, taken[0].files, taken[1].files, 5)
	assert.InDelta(t, taken[0].goroutines, taken[1].goroutines, 10)
}

func reportCensus(b *testing.B, taken []census) {
	for n, when := range []string{"early", "late"} {
		b.ReportMetric(float64(taken[n].files), "files-"+when)
		b.ReportMetric(float64(taken[n].goroutines), "goroutines-"+when)
		b.ReportMetric(float64(taken[n].heap)/(1<<20), "MiB-"+when)
	}
}

func BenchmarkConversations(b *testing.B) {
	for b.Loop() {
		reportCensus(b, censusOfRun(b, manyConversations(b, 5000), 5000, 1000, 4500))
	}
}

func BenchmarkServers(b *testing.B) {
	for b.Loop() {
		reportCensus(b, censusOfRun(b, manyServers(b, 500), 500, 50, 480))
	}
}
