package web

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// readKey is the parameter that names a lock whose warning the reader has read. Every link passes it on.
const readKey = "read"

// A Request is one for a page, with the workshop as it then was.
type Request struct {
	*http.Request
	Now *catalog.Snapshot

	query url.Values
}

// Param is one of the address's parameters, without the space at its ends.
func (r *Request) Param(name string) string { return strings.TrimSpace(r.query.Get(name)) }

// Run is the one that the route's {run} names.
func (r *Request) Run() (*catalog.Run, error) { return r.Named(r.PathValue("run")) }

// Named finds a run, or says that there is none.
func (r *Request) Named(name string) (*catalog.Run, error) {
	if run := r.Now.Find(name); run != nil {
		return run, nil
	}
	return nil, NotFound(fault.New("this workshop has no run named %s", text.Excerpt(name)).
		Hint("if its folder was deleted, put that back; the list of runs has every run in the ledger"))
}

// Link is an address with some parameters, given as names and values in turn. An empty value is left out.
func (r *Request) Link(path string, params ...any) string {
	return address(path, url.Values{readKey: r.Read()}, params)
}

// With is this page's address with some parameters changed. It goes back to the first page, unless one is given.
func (r *Request) With(params ...any) string {
	query := maps.Clone(r.query)
	query.Del(pageKey)
	return address(r.URL.EscapedPath(), query, params)
}

func address(path string, query url.Values, params []any) string {
	for pair := range slices.Chunk(params, 2) {
		query.Set(fmt.Sprint(pair[0]), fmt.Sprint(pair[1]))
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return len(values) == 0 || values[0] == "" })
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// Read are the locks whose warning the reader has read. A form passes them on with the template "read".
func (r *Request) Read() []string { return r.query[readKey] }

// A Notice stands where a run's cases would. The template "withheld" shows it.
type Notice struct {
	*catalog.Withheld
	// Show is the address that shows the cases all the same, if this is only a warning.
	Show string
}

// Withheld is nil if a run's cases, scores and images may be shown in answer to this request.
func (r *Request) Withheld(run *catalog.Run) *Notice {
	w := r.Now.Withheld(run, r.Read())
	if w == nil {
		return nil
	}
	n := &Notice{Withheld: w}
	if w.Locks != nil {
		query := maps.Clone(r.query)
		query[readKey] = text.AppendNew(slices.Clone(r.Read()), w.Locks...)
		n.Show = address(r.URL.EscapedPath(), query, nil)
	}
	return n
}
