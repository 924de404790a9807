package proc

import (
	"context"
	"crypto/rand"
	"errors"
	"os/exec"
	"runtime"
	"strconv"
	"sync/atomic"
	"time"
)

var (
	owner    = rand.Text() // tells this process's commands from all others
	commands atomic.Int64
)

// marker begins an entry in each command's environment, which its descendants
// inherit wherever they move. The owner is in the variable's name, so a
// masterwork inside another's command adds its own and keeps the outer one.
func marker(owner string) string { return "MASTERWORK_OWNER_" + owner + "=" }

// A Cmd is a command to start with its own Start, and to end with [Wait].
type Cmd struct {
	*exec.Cmd
	mark    string // the whole entry; empty for one that starts no others
	started time.Time
	ended   chan struct{}
}

// Command prepares argv to run in dir. Cancelling ctx ends it and its children.
func Command(ctx context.Context, dir string, argv []string) (*Cmd, error) {
	return Env(nil).Command(ctx, dir, argv)
}

// Command is [Command] with these variables.
func (env Env) Command(ctx context.Context, dir string, argv []string) (*Cmd, error) {
	cmd, err := env.childless(ctx, dir, argv)
	if err == nil {
		cmd.mark = marker(owner) + strconv.FormatInt(commands.Add(1), 10)
	}
	return cmd, err
}

// Childless is [Command] for a program of ours that starts no other, and so needs no keeper.
func Childless(ctx context.Context, dir string, argv []string) (*Cmd, error) {
	return Env(nil).childless(ctx, dir, argv)
}

func (env Env) childless(ctx context.Context, dir string, argv []string) (*Cmd, error) {
	path, err := env.Find(dir, argv[0])
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, argv[1:]...)
	cmd.Dir = dir
	if len(env) > 0 {
		cmd.Env = append(cmd.Environ(), env.entries()...)
	}
	cmd.WaitDelay = time.Second // a child that was left running may hold the pipes
	isolate(cmd)
	cmd.Cancel = func() error { return killGroup(cmd) }
	return &Cmd{Cmd: cmd, ended: make(chan struct{})}, nil
}

// Start starts the command, once the keeper is there to outlive it.
func (c *Cmd) Start() error {
	if c.mark != "" {
		c.Env = append(c.Environ(), c.mark)
		tell(duty{}, true)
	}
	c.started = time.Now()
	result := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, and a
		// thread ends with any goroutine that locks it. So this one is held.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := c.Cmd.Start()
		result <- err
		if err == nil {
			<-c.ended
		}
	}()
	err := <-result
	if err == nil && c.mark != "" {
		tell(duty{Group: c.Process.Pid}, true)
	}
	return err
}

// Wait waits for a started [Command], and ends whatever it left running.
func Wait(c *Cmd) error {
	err := c.Wait()
	close(c.ended)
	_ = killGroup(c.Cmd) // fails when nothing was left
	if c.mark != "" {
		tell(duty{Group: c.Process.Pid}, false)
		killStrays(c)
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// A duty is what the keeper must clear away: a process group or a folder.
// The empty one only makes sure that there is a keeper.
type duty struct {
	Group  int
	Folder string
}

// RemoveAtExit has a temporary folder, given by its absolute path, removed when
// this process ends in any way. Call forget after removing it yourself.
// It does nothing on Windows.
func RemoveAtExit(dir string) (forget func()) {
	tell(duty{Folder: dir}, true)
	return func() { tell(duty{Folder: dir}, false) }
}
