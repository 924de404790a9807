package serve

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

// A guard decides who may spend the arm's key.
type guard struct{ token string }

func loopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (g *guard) listen(address, tokenEnv string) (net.Listener, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fault.New("--listen cannot be %q", address).Hint("write HOST:PORT, such as 127.0.0.1:8400")
	}
	if tokenEnv != "" {
		// The flag's value is not repeated, as it may be the token itself.
		g.token = strings.TrimSpace(os.Getenv(tokenEnv))
		if g.token == "" {
			return nil, fault.New("the variable that --token-env names is not set").
				Hint("export the token in a variable, and give that variable's name")
		}
	} else if !loopback(host) {
		return nil, fault.New("other machines can reach %s, so it needs a token", address).
			Hint("export one, and name its variable with --token-env; or listen on 127.0.0.1")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fault.New("%v", err).Hint("give --listen another address; port 0 takes any that is free")
	}
	return listener, nil
}

// admit keeps web pages out when there is no token, since a browser can reach loopback too.
func (g guard) admit(r *http.Request) *problem {
	if g.token != "" {
		scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		asBearer := strings.EqualFold(scheme, "Bearer") && g.isToken(bearer)
		if !asBearer && !g.isToken(r.Header.Get("X-Api-Key")) {
			return newProblem(http.StatusUnauthorized, "invalid_api_key", "give this server's token as the API key")
		}
		return nil
	}
	loopbackName := loopback((&url.URL{Host: r.Host}).Hostname())
	origin, err := url.Parse(r.Header.Get("Origin"))
	otherSite := err != nil || origin.String() != "" && !loopback(origin.Hostname())
	if !loopbackName || otherSite {
		return newProblem(http.StatusForbidden, "not_loopback",
			"without a token this server answers only to a loopback name, and to no other site's page; "+
				"start it with --token-env")
	}
	return nil
}

func (g guard) isToken(given string) bool {
	want, got := sha256.Sum256([]byte(g.token)), sha256.Sum256([]byte(given))
	return subtle.ConstantTimeCompare(want[:], got[:]) == 1
}
