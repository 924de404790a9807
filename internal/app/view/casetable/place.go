package casetable

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/app/view/web"
)

// NthPath follows the path of a page with a listing. With that page's filters and a place, it leads to the case there.
// So a case's page can link to the next without reading the list.
const NthPath = "/cases/nth"

// A Place is where a case stands in the list from which it was opened.
type Place struct {
	// Number counts from 1.
	Number, Total int
	// Previous and Next are addresses, or empty. List is that of the list's page that has the case.
	Previous, Next, List string
}

// placed adds to a case's address what [ReadPlace] reads.
func placed(address string, list *web.Request, number, total int) string {
	place := url.Values{
		"list":  {withoutNth(list.With("place", "", "read", ""))}, // the case's own address says what was read
		"place": {strconv.Itoa(number)},
		"among": {strconv.Itoa(total)},
	}
	return address + "&" + place.Encode()
}

// withoutNth turns the address of a place in a list into that of the list.
func withoutNth(address string) string {
	path, query, _ := strings.Cut(address, "?")
	return strings.TrimSuffix(strings.TrimSuffix(path, NthPath)+"?"+query, "?")
}

// ReadPlace is nil unless a case's address has a place in a list whose path is one of these.
func ReadPlace(r *web.Request, paths ...string) *Place {
	path, query, _ := strings.Cut(r.Param("list"), "?")
	// What cannot be read counts as left out.
	filters, _ := url.ParseQuery(query)
	number, _ := strconv.Atoi(r.Param("place"))
	total, _ := strconv.Atoi(r.Param("among"))
	if !slices.Contains(paths, path) || number < 1 || number > total {
		return nil
	}
	link := func(path, name string, value int) string {
		var params []any
		for filter := range filters {
			params = append(params, filter, filters.Get(filter))
		}
		return r.Link(path, append(params, name, value)...)
	}
	p := &Place{Number: number, Total: total, List: anchored(link(path, "page", 1+(number-1)/perPage))}
	if number > 1 {
		p.Previous = link(path+NthPath, "place", number-1)
	}
	if number < total {
		p.Next = link(path+NthPath, "place", number+1)
	}
	return p
}

// SendToNth redirects to the case at the place that the address names, or to the list if that has none there.
func (l *Listing) SendToNth(w http.ResponseWriter, f *Form) error {
	pairs, _, err := l.arrange(f)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(f.Param("place"))
	if f.isRefused() || number < 1 || number > len(pairs) {
		SendToList(w, f.Request)
		return nil
	}
	address, _ := l.Links(pairs[number-1].Row)
	http.Redirect(w, f.Request.Request, placed(address, f.Request, number, len(pairs)), http.StatusFound)
	return nil
}

// SendToList answers a request for a place that cannot be shown. The list's page says why.
func SendToList(w http.ResponseWriter, r *web.Request) {
	http.Redirect(w, r.Request, anchored(withoutNth(r.With("place", ""))), http.StatusFound)
}
