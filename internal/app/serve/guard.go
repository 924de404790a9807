package serve

import (
	"net/http"
	"net/url"

	"github.com/masterwork/masterwork/internal/app/guard"
)

// admitClient decides who may spend the arm's key.
// It keeps web pages out when there is no token, since a browser can reach loopback too.
func admitClient(g guard.Guard, r *http.Request) *problem {
	if g.HasToken() {
		if !g.IsBearer(r) && !g.IsToken(r.Header.Get("X-Api-Key")) {
			return newProblem(http.StatusUnauthorized, "invalid_api_key",
				"give this server's token as the API key, or in the header Authorization: Bearer TOKEN")
		}
		return nil
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	otherSite := err != nil || origin.String() != "" && !guard.Loopback(origin.Hostname())
	if !guard.AskedOfLoopback(r) || otherSite {
		return newProblem(http.StatusForbidden, "not_loopback",
			"without a token this server answers only to a loopback name, and to no other site's page; "+
				"start it with --token-env")
	}
	return nil
}
