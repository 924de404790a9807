package entry

import "syscall"

func init() {
	if _, chosen := syscall.Getenv(Variable); chosen && syscall.Getpid() == 1 {
		syscall.Exit(enter())
	}
}

// enter returns the exit code. When the first process exits, Linux ends all others in the sandbox.
func enter() int {
	if err := keepDescriptors(); err != nil {
		return fail("cannot list its open files", err)
	}
	// The program must not read this process's memory, file or descriptors, nor report in its name.
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_DUMPABLE, 0, 0); errno != 0 {
		return fail("cannot guard its first process", errno)
	}
	request, err := receive()
	if err != nil {
		return fail("got no request", err)
	}
	if err := reportReady(request.Listen); err != nil {
		return fail("cannot open the proxy's port", err)
	}
	if len(request.Argv) == 0 {
		report(Exited, 0)
		return 0
	}
	program, err := syscall.ForkExec(request.Argv[0], request.Argv, &syscall.ProcAttr{
		Env:   request.Env,
		Files: []uintptr{0, 1, 2},
		Sys:   &syscall.SysProcAttr{Setpgid: true}, // as it is outside a sandbox
	})
	if err != nil {
		errno, _ := err.(syscall.Errno) //nolint:errorlint // ForkExec wraps nothing
		report(NotStarted, int(errno))
		return 1
	}
	go exitWithMasterwork()
	return await(program)
}

// keepDescriptors leaves the program only the first three. Masterwork itself may have inherited an open file.
func keepDescriptors() error {
	folder, err := syscall.Open("/proc/self/fd", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	for listing := make([]byte, 4096); ; {
		size, err := syscall.ReadDirent(folder, listing)
		if err != nil || size == 0 {
			return err
		}
		_, _, names := syscall.ParseDirent(listing[:size], -1, nil)
		for _, name := range names {
			if descriptor := number(name); descriptor > 2 {
				syscall.CloseOnExec(descriptor)
			}
		}
	}
}

func number(digits string) (n int) {
	for _, digit := range digits {
		n = 10*n + int(digit-'0')
	}
	return n
}

func receive() (Request, error) {
	var data []byte
	for chunk := make([]byte, 32<<10); ; {
		n, err := syscall.Read(Control, chunk)
		if err != nil {
			return Request{}, err
		}
		if n == 0 {
			return Request{}, syscall.EPIPE
		}
		data = append(data, chunk[:n]...)
		if request, whole := decode(data); whole {
			return request, nil
		}
	}
}

// reportReady hands the listening socket out, so that masterwork accepts on it and nothing has to relay.
func reportReady(listen bool) error {
	if !listen {
		return syscall.Sendmsg(Control, []byte{Ready, 0}, nil, nil, 0)
	}
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(socket) // masterwork has its own copy
	if err := syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: Port}); err != nil {
		return err
	}
	if err := syscall.Listen(socket, 1024); err != nil {
		return err
	}
	return syscall.Sendmsg(Control, []byte{Ready, 0}, syscall.UnixRights(socket), nil, 0)
}

// exitWithMasterwork covers a kill that comes before bubblewrap has tied the sandbox to its parent.
func exitWithMasterwork() {
	_, _ = syscall.Read(Control, make([]byte, 1)) // nothing more is sent, so this returns when the socket closes
	syscall.Exit(1)
}

// await also reaps the orphans, which all come to the first process.
func await(program int) int {
	for {
		var status syscall.WaitStatus
		ended, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case err == syscall.EINTR:
		case err != nil:
			return fail("lost its program", err)
		case ended != program:
		case status.Signaled():
			report(Killed, int(status.Signal()))
			return 1
		default:
			report(Exited, status.ExitStatus())
			return status.ExitStatus()
		}
	}
}

func report(what byte, detail int) {
	_, _ = syscall.Write(Control, []byte{what, byte(detail)}) // it fails only if masterwork is gone
}

func fail(what string, err error) int {
	_, _ = syscall.Write(2, []byte("the sandbox "+what+": "+err.Error()+"\n")) // there is nowhere else to say it
	return 1
}
