package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
)

// self is how masterwork names itself to servers and to programs.
var self = &sdk.Implementation{Name: "masterwork", Version: "1"}

// A link is the way to a server: a process, or an address.
type link interface {
	transport() sdk.Transport
	// explain says what became of the server. It gives nil for an error that is the server's own answer.
	explain(error) *Failure
	// end closes the session, and frees all that the link holds.
	end(session io.Closer)
}

// A session is a link on which the server has answered. End it.
type session struct {
	*sdk.ClientSession
	server *Server
	link   link
	keys   provider.Keys
}

func openSession(ctx context.Context, server *Server, l link, keys provider.Keys) (*session, error) {
	s := &session{server: server, link: l, keys: keys}
	// With no capabilities, the server asks for no folders, samples or answers of a person.
	client := sdk.NewClient(self, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	var err error
	s.ClientSession, err = client.Connect(ctx, l.transport(), nil)
	if err != nil {
		err = s.failure(ctx, err)
		l.end(io.NopCloser(nil))
		return nil, err
	}
	return s, nil
}

func (s *session) end() { s.link.end(s.ClientSession) }

// failure turns the error of a request into the context's own, or a [Failure].
func (s *session) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	refused := &Failure{Server: s.server, What: "refused a request", Detail: err.Error(), Way: "mend the server"}
	f := cmp.Or(s.link.explain(err), refused)
	f.Detail = shortened(s.keys.FromError(f.Detail))
	return f
}

// shortened keeps both ends, since a dying program may give its cause first or last.
func shortened(detail string) string {
	const most = 250
	if len([]rune(detail)) <= 2*most {
		return detail
	}
	return text.Head(detail, most) + " " + text.Tail(detail, most)
}

// These are the codes that the SDK gives to its own errors of a connection.
const (
	codeClosing  = -32004
	codeRejected = -32005
)

// sentByServer returns the error that a server answered with, or nil if the error arose on the way.
func sentByServer(err error) *jsonrpc.Error {
	sent, isSent := errors.AsType[*jsonrpc.Error](err)
	if !isSent || sent.Code == codeClosing || sent.Code == codeRejected || errors.Is(err, sdk.ErrConnectionClosed) {
		return nil
	}
	return sent
}
