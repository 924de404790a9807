// Package dialect spells conversations in the three APIs that models speak:
// chat completions, Responses and Messages.
//
// Each dialect reads and writes in both directions. A client writes requests and reads replies, and a server
// reads requests and writes replies. The package opens no connection, and does not decide what is scored or retried.
package dialect

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/masterwork/masterwork/internal/chat"
)

// The dialects.
var (
	Completions Dialect = completions{}
	Responses   Dialect = responses{}
	Messages    Dialect = messages{}
)

// All lists them. A new one is a line here, and a value of api in the schema.
var All = []Dialect{Completions, Responses, Messages}

// Of gives the dialect that a model's api field names.
func Of(api string) Dialect {
	for _, d := range All {
		if d.Facts().API == api {
			return d
		}
	}
	return Completions
}

// A Dialect is one API's spelling of requests, replies, streams and errors.
type Dialect interface {
	Facts() Facts

	// WriteRequest gives a value that encodes as the request's body.
	WriteRequest(Request) any
	// ReadReply is not ok for a body that does not have the shape of a reply.
	ReadReply(body []byte) (r Reply, ok bool)
	newAssembler(Listener) assembler

	// ReadRequest's error tells the client what to mend.
	ReadRequest(body []byte) (Request, error)
	// NewWriter answers a request, as a stream if the request asks for one.
	NewWriter(out io.Writer, req Request, fingerprint string) Writer
	// WriteError gives a value that encodes as the body of an error.
	WriteError(Error) any

	layout() layout

	readForm(Fields) form
	writeForm(f form, params Fields) Fields
}

// Facts are what must be known of a dialect to reach its servers, and to speak of it to a user.
type Facts struct {
	API   string // as a spec's model has it, which is empty for the default
	Route string // below the base address
	// KeyHeader is where the key goes. Headers are those that every request must have.
	KeyHeader string
	Headers   map[string]string
	// LimitParams are the fields that limit a reply's tokens. The usual one comes first.
	LimitParams []string
	// FinishField is where a reply says that it has ended, and FinalEvent is where a stream does.
	FinishField, FinalEvent string
	// Server says what the endpoint should be.
	Server string
}

// A Request asks a server for the next turn. Its Params are all the fields that have no other place here.
type Request struct {
	chat.Request
	Model string
	// Stream asks for the reply as it is written, and StreamUsage for its usage at the end of that.
	Stream, StreamUsage bool
	// User is a client's name for whoever it asks on behalf of.
	User string
	// Header holds any headers that the body needs.
	Header http.Header
}

// A Reply is a turn as a server gave it. Its Finish is not set, and its Usage holds what the server reported.
type Reply struct {
	chat.Reply
	// Reason is the server's word for why the turn ended. NativeReason is the word that a router had from its provider.
	Reason, NativeReason string
	// CutArguments stand for the last call's, if the turn was ended early. They are empty where no change is needed.
	CutArguments string
	// Failed is set when the body holds an error, which [ReadError] gives.
	Failed bool
}

// A count is a number in a reply's usage. Anything else counts as none, since it should not cost the reply.
type count float64

func (c *count) UnmarshalJSON(data []byte) error {
	_ = json.Unmarshal(data, (*float64)(c))
	return nil
}

// counts are a reply's tokens as a server reports them.
type counts struct {
	input, cached, written, writtenForHour, output, reasoned int64
}

// countsOf gives false when the tokens are unknown.
func countsOf(r chat.Reply) (c counts, known bool) {
	if r.Usage.Tokens == nil {
		return c, false
	}
	c.input = int64(r.Input)
	c.cached = int64(r.Cached)
	c.written = int64(r.Written)
	c.writtenForHour = int64(r.WrittenForHour)
	c.output = int64(*r.Usage.Tokens) - c.input
	c.reasoned = int64(r.Reasoned)
	return c, true
}
