package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox/entry"
	"github.com/masterwork/masterwork/internal/text"
)

// Usable says why this machine cannot make a sandbox. It finds out by making an empty one.
func Usable() error { return usable() }

var usable = sync.OnceValue(func() error {
	if _, err := exec.LookPath("bwrap"); err != nil {
		return fault.New("a sandbox needs bubblewrap, and there is no bwrap on the PATH").
			Hint("install it, with apt install bubblewrap, dnf install bubblewrap or "+
				"conda install -c conda-forge bubblewrap; or %s", useContainer)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	v := emptyView(Hidden{})
	for _, folder := range systemFolders {
		v.show(folder)
	}
	_, _, err := launch{options: (&layout{view: v}).options()}.run(ctx)
	if err == nil {
		return nil
	}
	way := "allow user namespaces, which a container or a sysctl may forbid"
	if limit, _ := os.ReadFile(appArmorLimit); strings.TrimSpace(string(limit)) == "1" {
		way = "AppArmor stops bwrap from using user namespaces: give bwrap a profile, " +
			"or run sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
	}
	return fault.New("bubblewrap does not work here: %v", err).Hint("%s; or %s", way, useContainer)
})

const appArmorLimit = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"

// Run is [proc.Call.Run] in a fresh sandbox. If that cannot be made, the error holds a [Failure].
func (b *Box) Run(ctx context.Context, call Call) (stdout, stderr string, err error) {
	name := call.Argv[0]
	v, err := b.view()
	if err != nil {
		return "", "", proc.CannotRun(name, Failure{fault.FirstLine(err)})
	}
	path, err := call.Env.Find(call.Dir, name)
	if err != nil {
		return "", "", err
	}
	request := entry.Request{
		Argv:   append([]string{path}, call.Argv[1:]...),
		Env:    b.environment(v, call),
		Listen: call.Listener != nil,
	}
	if slices.ContainsFunc(slices.Concat(request.Argv, request.Env), holdsNUL) {
		return "", "", proc.CannotRun(name, syscall.EINVAL)
	}
	l, err := b.layout(v, call)
	defer l.close()
	if err != nil {
		return "", "", proc.CannotRun(name, Failure{err.Error()})
	}
	options := l.options()
	if b.policy.Network {
		options = append(options, "--share-net")
	}
	stdout, stderr, err = launch{options, l.files, request, call.Stdin, call.Pipes, call.Listener}.run(ctx)
	_, noSandbox := errors.AsType[Failure](err)
	if _, noProgram := errors.AsType[syscall.Errno](err); noProgram || noSandbox {
		err = proc.CannotRun(name, err)
	}
	return stdout, stderr, err
}

func holdsNUL(s string) bool { return strings.ContainsRune(s, 0) }

// A launch is one run of bubblewrap.
type launch struct {
	options  []string
	laid     []*os.File
	request  entry.Request
	stdin    []byte
	pipes    *proc.Pipes
	listener *Listener
}

// ownProgram stays open, and holds even when the program's file has been replaced.
var ownProgram = sync.OnceValues(func() (*os.File, error) { return os.Open("/proc/self/exe") })

// run gives a [Failure], the [syscall.Errno] of a program that could not start, or what [proc.Run] would.
func (l launch) run(ctx context.Context) (stdout, stderr string, err error) {
	self, err := ownProgram()
	if err != nil {
		return "", "", Failure{err.Error()}
	}
	control, err := openControl(l.request, l.listener)
	if err != nil {
		return "", "", Failure{err.Error()}
	}
	start := fmt.Sprint("/proc/self/fd/", entry.Self)
	// The program's words and variables go by the control socket, so that bubblewrap holds none of them.
	stdout, stderr, err = proc.Call{
		Dir:      "/",
		Argv:     slices.Concat([]string{"bwrap"}, isolation(), l.options, rootsLimits(), []string{start}),
		Env:      proc.Env{entry.Variable: "1", "GOMAXPROCS": "1"},
		Withheld: func(_, _ string) bool { return true },
		Stdin:    l.stdin,
		Pipes:    l.pipes,
		Files:    append([]*os.File{control.theirs, self}, l.laid...),
	}.Run(ctx)
	heard := control.finish()

	switch {
	case err != nil && ctx.Err() != nil, errors.Is(err, proc.ErrFlood):
		return stdout, stderr, err
	case !heard.ready:
		return "", "", Failure{cmp.Or(text.Tail(stderr, 300), fmt.Sprint(cmp.Or(heard.err, err)))}
	case heard.ending == entry.NotStarted:
		return "", "", syscall.Errno(heard.number)
	case heard.ending == entry.Killed:
		return stdout, stderr, fmt.Errorf("signal: %v", syscall.Signal(heard.number))
	case heard.ending != entry.Exited:
		// The program had started and may have caused this, so it is no Failure.
		return stdout, stderr, errors.New("its sandbox was killed")
	}
	return stdout, stderr, err
}

func isolation() []string {
	return []string{
		"--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--new-session", "--die-with-parent", "--as-pid-1",
	}
}

// rootsLimits make root another user inside, since an agent's own sandbox cannot start for a root without powers.
// Linux still lets that user write the kernel's settings, so those are made read-only.
func rootsLimits() []string {
	if os.Geteuid() != 0 {
		return nil
	}
	const nobody = "65534"
	return []string{"--uid", nobody, "--gid", nobody, "--ro-bind", "/proc/sys", "/proc/sys"}
}
