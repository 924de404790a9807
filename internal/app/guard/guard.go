// Package guard keeps a server to its own machine, or to those who have its token.
package guard

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
)

// A Guard knows a server's token, if it has one.
type Guard struct{ token string }

// New refuses an address that other machines can reach, unless tokenEnv names a variable with a token.
func New(address, tokenEnv string) (Guard, error) {
	var g Guard
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return g, fault.New("--listen cannot be %q", address).Hint("write HOST:PORT, such as 127.0.0.1:8400")
	}
	if tokenEnv != "" {
		// The flag's value is not repeated, as it may be the token itself.
		g.token = strings.TrimSpace(os.Getenv(tokenEnv))
		if g.token == "" {
			return g, fault.New("the variable that --token-env names is not set").
				Hint("export the token in a variable, and give that variable's name")
		}
	} else if !Loopback(host) {
		return g, fault.New("other machines can reach %s, so it needs a token", address).
			Hint("export one, and name its variable with --token-env; or listen on 127.0.0.1")
	}
	return g, nil
}

// Listen listens at an address that [New] allows.
func Listen(address, tokenEnv string) (net.Listener, Guard, error) {
	g, err := New(address, tokenEnv)
	if err != nil {
		return nil, g, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, g, fault.New("%v", err).Hint("give --listen another address; port 0 takes any that is free")
	}
	return listener, g, nil
}

// Loopback reports whether a name or an address, without a port, is this machine's own.
func Loopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// AskedOfLoopback reports whether a request names its server so. Any other name may be another site's,
// which has been pointed at this machine.
func AskedOfLoopback(r *http.Request) bool { return Loopback((&url.URL{Host: r.Host}).Hostname()) }

// HasToken reports whether clients must give one.
func (g Guard) HasToken() bool { return g.token != "" }

// IsBearer reports whether a request has the token in its Authorization header.
func (g Guard) IsBearer(r *http.Request) bool {
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && g.IsToken(bearer)
}

// IsToken takes the same time whatever is given.
func (g Guard) IsToken(given string) bool {
	want, got := sha256.Sum256([]byte(g.token)), sha256.Sum256([]byte(given))
	return subtle.ConstantTimeCompare(want[:], got[:]) == 1
}
