package mcp

import (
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
	// answered reports whether the latest error may be the server's own answer.
	answered() bool
	// explain says what became of the server, after an error that is not.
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
	f := &Failure{Server: s.server, What: "refused a request", Detail: err.Error(), Way: "fix the server"}
	if _, refused := s.refusal(err); !refused {
		f = s.link.explain(err)
	}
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

// refusal returns the error that the server answered with. refused is false if the error arose on the way.
func (s *session) refusal(err error) (sent *jsonrpc.Error, refused bool) {
	sent, isSent := errors.AsType[*jsonrpc.Error](err)
	if !isSent || errors.Is(err, sdk.ErrConnectionClosed) {
		return nil, false
	}
	return sent, sent.Code != codeClosing && sent.Code != codeRejected && s.link.answered()
}
