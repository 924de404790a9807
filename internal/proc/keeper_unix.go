//go:build unix

package proc

import (
	"encoding/gob"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/masterwork/masterwork/internal/disk"
)

// A killed process cannot clear up after itself. So a copy of this program, the
// keeper, reads its duties from a pipe, and does them when the pipe closes.

const keeperVariable = "MASTERWORK_KEEPER"

// Any program that links this package can be its keeper, a test or a user's own too.
func init() {
	if owner := os.Getenv(keeperVariable); owner != "" {
		signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
		keep(os.Stdin, marker(owner))
		os.Exit(0)
	}
}

type order struct {
	Duty duty
	Due  bool
}

type duties map[duty]bool

func (d duties) note(o order) {
	if o.Due {
		d[o.Duty] = true
	} else {
		delete(d, o.Duty)
	}
}

func keep(orders io.Reader, marker string) {
	due := duties{}
	for in := gob.NewDecoder(orders); ; {
		var o order
		if in.Decode(&o) != nil {
			break
		}
		due.note(o)
	}
	for d := range due {
		if d.Group > 1 {
			_ = syscall.Kill(-d.Group, syscall.SIGKILL) // it may have ended
		}
	}
	killMarked(marker)
	// Folders go last, when nothing writes in them.
	for d := range due {
		if filepath.IsAbs(d.Folder) {
			disk.Remove(d.Folder)
		}
	}
}

var keeper = struct {
	sync.Mutex
	orders *gob.Encoder
	due    duties
}{due: duties{}}

// tell gives the keeper a duty or takes it back. It starts one if there is
// none, or if the last was killed. Where none can start, the run goes on without.
func tell(d duty, due bool) {
	keeper.Lock()
	defer keeper.Unlock()
	o := order{d, due}
	keeper.due.note(o)
	if keeper.orders != nil && keeper.orders.Encode(o) == nil {
		return
	}
	keeper.orders = startKeeper()
	if keeper.orders != nil {
		for d := range keeper.due {
			_ = keeper.orders.Encode(order{d, true}) // the next order finds the fault
		}
	}
}

func startKeeper() *gob.Encoder {
	self, err := executable()
	if err != nil {
		return nil
	}
	// It has another name and its own session, so what is aimed at the run misses
	// it. It inherits no marker, so an outer masterwork lets it finish.
	cmd := &exec.Cmd{
		Path: self, Args: []string{"mw-keeper"}, Dir: "/",
		Env:         []string{keeperVariable + "=" + owner, "GOMAXPROCS=1"},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	go func() { _ = cmd.Wait() }() // returns only if it is killed
	return gob.NewEncoder(pipe)
}
