package web

import "strconv"

const pageKey = "page"

// A Pager is one page of a long list. The template "pager" shows it.
type Pager struct {
	// From and To are the ends of the page as a slice of the list, which has Total items.
	From, To, Total int
	// Previous and Next are addresses, or empty.
	Previous, Next string
}

// Pager reads the parameter "page". One that is beyond an end of the list gives the page at that end.
func (r *Request) Pager(total, perPage int) Pager {
	last := max(1, (total+perPage-1)/perPage)
	number, _ := strconv.Atoi(r.Param(pageKey))
	number = min(max(number, 1), last)
	p := Pager{From: (number - 1) * perPage, To: min(number*perPage, total), Total: total}
	if number > 1 {
		p.Previous = r.With(pageKey, number-1)
	}
	if number < last {
		p.Next = r.With(pageKey, number+1)
	}
	return p
}

// First counts from 1.
func (p Pager) First() int { return p.From + 1 }
