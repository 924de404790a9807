package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

const (
	writingToken = "token-that-writes"
	readingToken = "token-that-reads"
	jobsLogin    = "github-actions[bot]"
)

type gitHubComment struct {
	ID      int64             `json:"id"`
	Body    string            `json:"body"`
	Address string            `json:"html_url"`
	User    map[string]string `json:"user"`
}

// A gitHub plays GitHub's API for pull request 7 of octo/shop. A request that it does not know fails the test.
type gitHub struct {
	URL string

	mu       sync.Mutex
	head     string
	comments []gitHubComment
	// upsets answer the next writes, one each, in GitHub's place.
	upsets []http.HandlerFunc
	// limitedQueries is how many of the next GraphQL queries meet a rate limit.
	limitedQueries int
}

func newGitHub(t *testing.T) *gitHub {
	g, routes := &gitHub{}, http.NewServeMux()
	routes.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("no such route: %s %s", r.Method, r.URL) })
	routes.HandleFunc("POST /graphql", func(w http.ResponseWriter, r *http.Request) {
		var asked map[string]string
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&asked))
		assert.Equal(t, map[string]string{"query": "query { viewer { login } }"}, asked)
		if g.limitedQueries > 0 {
			g.limitedQueries--
			w.Header().Set("Retry-After", "0")
			fmt.Fprint(w, `{"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}`)
			return
		}
		fmt.Fprintf(w, `{"data": {"viewer": {"login": %q}}}`, jobsLogin)
	})
	routes.HandleFunc("GET /repos/octo/shop/pulls/7", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"number": 7, "head": {"sha": %q}, "base": {"sha": "0123"}}`, g.head)
	})
	routes.HandleFunc("GET /repos/octo/shop/issues/7/comments", g.list)
	routes.HandleFunc("POST /repos/octo/shop/issues/7/comments", g.write)
	routes.HandleFunc("PATCH /repos/octo/shop/issues/comments/{id}", g.write)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		assert.Equal(t, "application/vnd.github+json", r.Header.Get("Accept"))
		assert.Equal(t, "2022-11-28", r.Header.Get("X-GitHub-Api-Version"))
		assert.NotEmpty(t, r.UserAgent())
		if given := r.Header.Get("Authorization"); given != "Bearer "+writingToken && given != "Bearer "+readingToken {
			gitHubRefuses(w, http.StatusUnauthorized, "Bad credentials")
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	g.URL = listener.URL
	return g
}

func gitHubRefuses(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"message": %q}`, message)
}

func (g *gitHub) list(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(cmp.Or(r.FormValue("per_page"), "30"))
	page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	size = min(size, 100)
	rest := g.comments[min((page-1)*size, len(g.comments)):]
	if len(rest) > size {
		// No route has this address, so a client that follows the link fails the test.
		w.Header().Set("Link", fmt.Sprintf(`<%s/elsewhere?page=%d>; rel="next"`, g.URL, page+1))
	}
	_ = json.NewEncoder(w).Encode(append([]gitHubComment{}, rest[:min(size, len(rest))]...))
}

// write lets a token edit anyone's comment, as GitHub does.
func (g *gitHub) write(w http.ResponseWriter, r *http.Request) {
	if len(g.upsets) > 0 {
		upset := g.upsets[0]
		g.upsets = g.upsets[1:]
		upset(w, r)
		return
	}
	var sent map[string]string
	err := json.NewDecoder(r.Body).Decode(&sent)
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	switch {
	case r.Header.Get("Authorization") != "Bearer "+writingToken:
		gitHubRefuses(w, http.StatusForbidden, "Resource not accessible by integration")
	case err != nil, len(sent) != 1, sent["body"] == "", utf8.RuneCountInString(sent["body"]) > 65536:
		gitHubRefuses(w, http.StatusUnprocessableEntity, "Validation Failed")
	case r.Method == http.MethodPost:
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(g.add(jobsLogin, sent["body"]))
	default:
		edited := &g.comments[id-firstCommentID]
		edited.Body = sent["body"]
		_ = json.NewEncoder(w).Encode(edited)
	}
}

// firstCommentID needs more than 32 bits, as today's do.
const firstCommentID = 5_000_000_000

func (g *gitHub) add(login, body string) gitHubComment {
	id := firstCommentID + int64(len(g.comments))
	address := fmt.Sprintf("%s/octo/shop/pull/7#issuecomment-%d", g.URL, id)
	made := gitHubComment{ID: id, Body: body, Address: address, User: map[string]string{"login": login}}
	g.comments = append(g.comments, made)
	return made
}

// meanwhile changes the pull request between requests.
func (g *gitHub) meanwhile(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
}

func (g *gitHub) writtenBy(login string) (bodies []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range g.comments {
		if c.User["login"] == login {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies
}
