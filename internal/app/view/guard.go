package view

import (
	"net/http"
	"net/url"

	"github.com/masterwork/masterwork/internal/app/guard"
)

// headers go with every answer. They keep a page to the viewer's own files, and keep other sites from embedding it.
var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
	// A page that could be shown a moment ago may give an arm away now.
	"Cache-Control": "no-store",
}

// guarded lets only the viewer's own reader through.
func guarded(g guard.Guard, site http.Handler) http.Handler {
	const largestBody = 1 << 20
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		_, password, _ := r.BasicAuth()
		switch {
		case !g.HasToken() && !guard.AskedOfLoopback(r):
			http.Error(w, "Without a token, the viewer answers only to a loopback name such as 127.0.0.1. "+
				"For any other, start it with --token-env.", http.StatusForbidden)
		case isFromOtherSite(r):
			http.Error(w, "The viewer answers no other site's page. Open its address yourself.", http.StatusForbidden)
		case g.HasToken() && !g.IsToken(password) && !g.IsBearer(r):
			w.Header().Set("WWW-Authenticate", `Basic realm="masterwork", charset="UTF-8"`)
			http.Error(w, "Give the viewer's token as the password, with any name.", http.StatusUnauthorized)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, largestBody)
			site.ServeHTTP(w, r)
		}
	})
}

// isFromOtherSite is also true of a page on another port of this machine.
// It is false for a link that a person followed, since the page that had the link can read nothing of the answer.
func isFromOtherSite(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Site") {
	case "same-origin", "none":
		return false
	case "":
		origin, err := url.Parse(r.Header.Get("Origin"))
		return err != nil || origin.String() != "" && origin.Host != r.Host
	}
	followedLink := r.Header.Get("Sec-Fetch-User") == "?1" && r.Header.Get("Sec-Fetch-Dest") == "document"
	return r.Method != http.MethodGet || !followedLink
}
