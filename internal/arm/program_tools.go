package arm

import (
	"context"
	"crypto/rand"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/mcp"
)

// mostLateCalls is how many calls a program may make after its episode has ended, before it is stopped.
// It is let finish if it will, since only then can it report what it took.
const mostLateCalls = 3

// lateReply answers a call that is not run.
const lateReply = "Error: this task is over, so the call was not run. Make no more calls, and give your final reply."

// A toolEndpoint offers a visit's tools to a program over MCP, for one episode. Close it. A nil one offers nothing.
type toolEndpoint struct {
	// path cannot be guessed, so that no other cell's program can reach it.
	path    string
	handler http.Handler
	// own is the server for a program that shares none with a proxy, or nil. address is its host and port.
	own     *http.Server
	address string

	// mu lets one call at a time reach the visit.
	mu    sync.Mutex
	visit cell.Visit
	// run is nil between the program's runs.
	run *servedRun
}

// A servedRun is what the calls of one run came to.
type servedRun struct {
	// cell is the context of the calls. One that the program gives up on still ends, so that the visit stays whole.
	cell context.Context
	stop context.CancelFunc

	// These three are what the visit made of the latest call.
	answer []cell.Event
	ending cell.Ending
	err    error

	calls int
	// late are the calls that came after the episode had ended.
	late []cell.Event
	// stopped is set when the endpoint has ended the program.
	stopped bool
}

// over reports whether a call has ended the cell or the episode.
func (r servedRun) over() bool { return r.ending != "" || r.gaveTask() }

// gaveTask reports whether a call has begun a new episode.
func (r servedRun) gaveTask() bool {
	return len(r.answer) > 0 && r.answer[len(r.answer)-1].Type == cell.Episode
}

func newToolEndpoint(visit cell.Visit) *toolEndpoint {
	e := &toolEndpoint{path: "/" + rand.Text() + "/mcp", visit: visit}
	e.handler = mcp.Offer(visit.Tools(), e.call)
	return e
}

// url is the endpoint's at a host and port.
func (e *toolEndpoint) url(address string) string { return "http://" + address + e.path }

// beside serves the endpoint's path, and leaves every other to another handler.
func (e *toolEndpoint) beside(other http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == e.path || r.URL.Path == e.path+"/" {
			e.handler.ServeHTTP(w, r)
		} else {
			other.ServeHTTP(w, r)
		}
	})
}

// serve answers on a listener, until the endpoint is closed or given another.
func (e *toolEndpoint) serve(listener net.Listener, address string) {
	e.close()
	server := &http.Server{
		Handler:           e.beside(http.NotFoundHandler()),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	e.own, e.address = server, address
	go func() { _ = server.Serve(listener) }() // it ends when the server is closed
}

// onLoopback gives an address that stays the same for the whole episode, as a service may stay connected to it.
func (e *toolEndpoint) onLoopback() (url string, err error) {
	if e == nil {
		return "", nil
	}
	if e.own == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", err
		}
		e.serve(listener, listener.Addr().String())
	}
	return e.url(e.address), nil
}

func (e *toolEndpoint) close() {
	if e.own != nil {
		_ = e.own.Close() // nothing is left to send
	}
}

// begin lets calls through, for a run that stop ends.
func (e *toolEndpoint) begin(ctx context.Context, stop context.CancelFunc) {
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.run = &servedRun{cell: ctx, stop: stop}
}

// finish waits for a call that is under way, and lets no more through.
func (e *toolEndpoint) finish() servedRun {
	if e == nil {
		return servedRun{}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	run := *e.run
	e.run = nil
	return run
}

// wasCalled reports whether the run under way has made a call.
func (e *toolEndpoint) wasCalled() bool {
	if e == nil {
		return false
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.run.calls > 0
}

// call makes each call a turn of its own, since MCP does not say which calls a model made together.
func (e *toolEndpoint) call(tool, arguments string) cell.Outcome {
	late := cell.Outcome{Reply: lateReply, Bad: true}
	e.mu.Lock()
	defer e.mu.Unlock()
	run := e.run
	if run == nil || run.stopped {
		return late
	}
	if run.over() {
		dropped := cell.Event{Role: chat.Assistant, Type: cell.DroppedCall, Tool: tool, Content: arguments}
		run.late = append(run.late, dropped)
		if len(run.late) > mostLateCalls {
			run.halt()
		}
		return late
	}
	run.calls++
	turn := []cell.Event{{Role: chat.Assistant, Type: cell.ToolCall, Tool: tool, Content: arguments}}
	run.answer, run.ending, run.err = e.visit.Take(run.cell, turn)
	if run.err != nil {
		run.halt()
	}
	if run.err != nil || len(run.answer) == 0 {
		return late
	}
	return cell.Outcome{Reply: run.answer[0].Content, Bad: run.answer[0].Bad}
}

func (r *servedRun) halt() {
	r.stopped = true
	r.stop()
}
