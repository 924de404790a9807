package sandbox

import (
	"net"
	"sync"

	"github.com/masterwork/masterwork/internal/sandbox/entry"
)

// A Listener accepts the connections that one call's program makes to its own loopback.
// No other sandbox can reach it. Accept waits until the sandbox stands.
type Listener struct {
	once    sync.Once
	settled chan struct{}
	socket  net.Listener // nil if the listener was closed first
}

// NewListener returns one for [Call]. Close it.
func NewListener() *Listener { return &Listener{settled: make(chan struct{})} }

// settle reports whether the socket was taken. Only the first is.
func (l *Listener) settle(socket net.Listener) (taken bool) {
	l.once.Do(func() {
		l.socket = socket
		taken = true
		close(l.settled)
	})
	return taken
}

// Accept is that of [net.Listener].
func (l *Listener) Accept() (net.Conn, error) {
	<-l.settled
	if l.socket == nil {
		return nil, net.ErrClosed
	}
	return l.socket.Accept()
}

// Close is that of [net.Listener].
func (l *Listener) Close() error {
	l.settle(nil)
	if l.socket == nil {
		return nil
	}
	return l.socket.Close()
}

// Addr is the address as the program sees it.
func (*Listener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: entry.Port} }
