package provider

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
)

const connectWithin = 4 * time.Second

// A wire posts JSON to one address.
type wire struct {
	url      string
	blank    func() (*http.Request, error) // a request to copy, with the address parsed
	header   http.Header
	client   *http.Client
	keys     Keys
	launched *server // or nil
}

// idleWithoutLimit is how many idle connections are kept where there is no limit on requests at once.
const idleWithoutLimit = 256

func newWire(url string, header http.Header, pool *Pool, launched *server) wire {
	return wire{
		keys: pool.Keys, launched: launched, header: header,
		client: &http.Client{CheckRedirect: stayPut, Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectWithin}).DialContext,
			TLSHandshakeTimeout: 10 * time.Second,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: cmp.Or(pool.Concurrency, idleWithoutLimit),
			IdleConnTimeout:     90 * time.Second,
		}},
	}.at(url)
}

// at gives a wire to another address, which shares this one's connections.
func (w wire) at(url string) wire {
	w.url = url
	w.blank = sync.OnceValues(func() (*http.Request, error) { return http.NewRequest(http.MethodPost, url, nil) })
	return w
}

// stayPut follows no redirect, which could carry the key and the cases elsewhere.
func stayPut(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// address adds a route to an endpoint, before any query.
func address(endpoint, route string) string {
	if base, query, ok := strings.Cut(endpoint, "?"); ok {
		return base + route + "?" + query
	}
	return endpoint + route
}

type response struct {
	status int
	header http.Header
	body   []byte
	took   time.Duration // until its status came
}

// buffers hold responses while they are read, so that a large one leaves no garbage.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// post gives a response whose body is what read made of it.
func (w wire) post(
	ctx context.Context, header http.Header, body []byte, read func(*http.Response) ([]byte, error),
) (response, error) {
	blank, err := w.blank()
	if err != nil {
		return response{}, err
	}
	req := blank.WithContext(ctx)
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body, _ = req.GetBody()
	req.Header, req.ContentLength = header, int64(len(body))
	sent := time.Now()
	resp, err := w.client.Do(req)
	took := time.Since(sent)
	if err != nil {
		return response{}, err
	}
	defer resp.Body.Close()
	data, err := read(resp)
	return response{resp.StatusCode, resp.Header, data, took}, err
}

// readWhole gives a body that lies in buffer.
func readWhole(body io.Reader, buffer *bytes.Buffer) ([]byte, error) {
	buffer.Reset()
	_, err := buffer.ReadFrom(io.LimitReader(body, limit.Reply+1))
	if buffer.Len() > limit.Reply {
		return nil, ErrFlood
	}
	return buffer.Bytes(), err
}

// broken tells a server that cannot be reached at all from a dropped connection.
func (w wire) broken(err error) *setback {
	if _, malformed := w.blank(); malformed != nil {
		return &setback{Loss: chat.Loss{Cause: malformed.Error(), Fatal: true, Free: true}}
	}
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err
	}
	op, isOp := errors.AsType[*net.OpError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	notConnected := isOp && (op.Op == "dial" || op.Op == "proxyconnect")
	if notConnected || badCertificate || notTLS || errors.Is(err, http.ErrSchemeMismatch) {
		loss := unreachable(w.url, err)
		if _, unknownCA := errors.AsType[x509.UnknownAuthorityError](err); unknownCA {
			loss.Way = "if you trust the authority that signed its certificate, " +
				"export SSL_CERT_FILE with the path of that authority's PEM file"
		}
		if w.launched != nil {
			loss.Cause = "the launched server has stopped" + w.launched.lastWords()
			loss.Way = "find out why it stopped"
		}
		return &setback{Loss: *loss, tries: triesUnreachable}
	}
	const kind = "the connection broke"
	return &setback{Loss: chat.Loss{Cause: kind + ": " + w.keys.FromError(err.Error()), Kind: kind}, tries: triesBroken}
}

const wayToServer = "start the server, or fix the endpoint"

func unreachable(url string, err error) *chat.Loss {
	return &chat.Loss{
		Cause: fmt.Sprintf("cannot reach %s: %v", url, err),
		Way:   wayToServer,
		Kind:  "nothing listened",
		Fatal: true,
		Free:  true,
	}
}

// Knock checks that something listens at the model's endpoint, and sends it
// nothing. A mistyped address is then found before the run counts as started.
func (m *Model) Knock(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, m.Endpoint, nil)
	if err != nil || m.Simulated() || m.server != nil {
		return nil //nolint:nilerr // only a plain endpoint can be knocked on
	}
	if proxy, _ := http.ProxyFromEnvironment(req); proxy != nil {
		return nil
	}
	port := req.URL.Port()
	if port == "" {
		port = req.URL.Scheme
	}
	dialer := &net.Dialer{Timeout: connectWithin}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(req.URL.Hostname(), port))
	if err != nil {
		return unreachable(m.Endpoint, err)
	}
	return conn.Close()
}
