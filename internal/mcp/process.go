package mcp

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/text"
)

const (
	// exitWithin is how long a server gets to finish its writes and exit, once its stdin is closed.
	exitWithin = 2 * time.Second
	// readWithin is how long a server may leave a message unread. No context can end a write to a full pipe.
	readWithin = time.Minute
)

// A process is a link to a server that masterwork has started.
type process struct {
	server *Server
	// These are this side's ends of the server's stdin and stdout.
	in, out *os.File
	kill    context.CancelFunc

	// exit and stderr are set once ended is closed.
	ended  chan struct{}
	exit   error
	stderr string
}

// startProcess starts a server in a workdir, or in its own folder if that is empty.
func startProcess(s *Server, workdir string) (*process, error) {
	theirIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	out, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, theirIn.Close(), in.Close())
	}
	call := s.Program.Call(workdir, nil)
	call.Pipes = &proc.Pipes{Stdin: theirIn, Stdout: theirOut}
	ctx, kill := context.WithCancel(context.Background())
	p := &process{server: s, in: in, out: out, kill: kill, ended: make(chan struct{})}
	go func() {
		if s.box == nil {
			_, p.stderr, p.exit = call.Run(ctx)
		} else {
			_, p.stderr, p.exit = s.box.Run(ctx, sandbox.Call{Call: call})
		}
		close(p.ended)
		// This ends the session's reading, so that no call waits for a server that is gone.
		_ = errors.Join(theirIn.Close(), theirOut.Close())
	}()
	return p, nil
}

func (p *process) transport() sdk.Transport {
	return &sdk.IOTransport{Reader: io.NopCloser(p.out), Writer: patientWriter{p.in}, MaxLineLength: limit.Reply}
}

// A patientWriter gives up on a server that does not read.
type patientWriter struct{ *os.File }

func (w patientWriter) Write(data []byte) (int, error) {
	_ = w.SetWriteDeadline(time.Now().Add(readWithin)) // Windows has no deadlines on pipes
	return w.File.Write(data)
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// answered is true, since a process has no way to refuse a request but by the protocol.
func (*process) answered() bool { return true }

func (p *process) explain(err error) *Failure {
	f := &Failure{Server: p.server, Way: "try its command by hand"}
	if !p.hasEnded() {
		f.What = "broke the protocol"
		f.Detail = err.Error()
		f.Way = "check that it speaks MCP on stdin and stdout, and writes its logs to stderr"
		return f
	}
	if _, neverRan := errors.AsType[proc.StartError](p.exit); neverRan {
		f.What = "could not start"
		f.Detail = p.exit.Error()
		f.Way = "install it, or give its path; there is no shell, so write each word on its own"
		f.Lasting = true
		return f
	}
	f.What = "died"
	f.Detail = "exit status 0"
	if p.exit != nil {
		f.Detail = p.exit.Error()
	}
	if words := text.Squeeze(p.stderr); words != "" {
		f.Detail += "; stderr: " + words
	}
	if p.server.box != nil {
		f.Way += ". It runs in a sandbox; list what it lacks in its files, or in sandbox: {read, pass_env, network}"
	}
	return f
}

// end lets the server exit by itself, and then kills it with all that it started.
func (p *process) end(session io.Closer) {
	_ = p.in.Close() // the session may have closed it
	timer := time.AfterFunc(exitWithin, p.kill)
	<-p.ended
	timer.Stop()
	p.kill()
	_ = errors.Join(p.out.Close(), session.Close()) // the server is gone either way
}
