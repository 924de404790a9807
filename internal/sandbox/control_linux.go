package sandbox

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/masterwork/masterwork/internal/sandbox/entry"
)

// A control is the socket between masterwork and a sandbox's entry.
type control struct {
	ours   *net.UnixConn
	theirs *os.File
	done   chan reports
}

// reports are what an entry has said.
type reports struct {
	ready          bool
	ending, number byte
	err            error // why it was not ready, if the fault is on this side
}

// openControl sends the request and hears the reports in the background, until [control.finish].
func openControl(request entry.Request, listener *Listener) (*control, error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "control"), os.NewFile(uintptr(pair[1]), "control")
	defer ours.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, errors.Join(err, theirs.Close())
	}
	c := &control{ours: conn.(*net.UnixConn), theirs: theirs, done: make(chan reports, 1)}
	go func() { c.done <- c.converse(request, listener) }()
	return c, nil
}

func (c *control) converse(request entry.Request, listener *Listener) (heard reports) {
	if _, err := c.ours.Write(request.Encode()); err != nil {
		return heard
	}
	report, rights := make([]byte, 2), make([]byte, syscall.CmsgSpace(4))
	_, size, _, _, err := c.ours.ReadMsgUnix(report, rights)
	if err != nil || report[0] != entry.Ready {
		return heard
	}
	if listener != nil {
		heard.err = adopt(rights[:size], listener)
	}
	if heard.err != nil {
		_ = c.ours.CloseWrite() // the entry exits, and the program has had no reply from its model
		return heard
	}
	heard.ready = true
	// The socket closes as the entry exits.
	if rest, _ := io.ReadAll(c.ours); len(rest) == 2 {
		heard.ending, heard.number = rest[0], rest[1]
	}
	return heard
}

// adopt gives a listener the socket that the entry opened.
func adopt(rights []byte, listener *Listener) error {
	messages, err := syscall.ParseSocketControlMessage(rights)
	if err != nil || len(messages) != 1 {
		return errors.New("the proxy's socket did not arrive; are too many files open?")
	}
	descriptors, err := syscall.ParseUnixRights(&messages[0])
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(descriptors[0]), "proxy")
	defer file.Close()
	socket, err := net.FileListener(file)
	if err != nil || listener.settle(socket) {
		return err
	}
	return socket.Close()
}

// finish is called once bubblewrap has ended. An entry that outlived it exits now.
func (c *control) finish() reports {
	defer c.ours.Close()
	// None of these can fail on a socket that is open.
	_ = c.theirs.Close()
	_ = c.ours.CloseWrite()
	_ = c.ours.SetDeadline(time.Now().Add(10 * time.Second))
	return <-c.done
}
