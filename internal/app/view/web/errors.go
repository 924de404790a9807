package web

import (
	"errors"
	"net/http"
	"strings"

	"github.com/masterwork/masterwork/verdict"
)

// A statusError is an error that is sent with its own status. Any other is sent with 500.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// WithStatus gives an error the status with which its page is sent.
func WithStatus(status int, err error) error { return statusError{err, status} }

// NotFound marks an error about an address that names nothing.
func NotFound(err error) error { return WithStatus(http.StatusNotFound, err) }

// BadAddress marks an error about a parameter.
func BadAddress(err error) error { return WithStatus(http.StatusBadRequest, err) }

// A Problem is an error as the template "problem" shows it.
type Problem struct{ What, Way string }

// ProblemOf parts an error from its hint.
func ProblemOf(err error) Problem {
	if hold, held := errors.AsType[*verdict.Hold](err); held {
		return Problem{hold.Reason, hold.Next}
	}
	what, way, _ := strings.Cut(err.Error(), "\nhint: ")
	return Problem{what, way}
}

func errorPage(err error) (*Page, error) {
	page := &Page{Title: "This cannot be shown", Status: http.StatusInternalServerError}
	if own, has := errors.AsType[statusError](err); has {
		page.Status = own.status
	}
	page.Body, err = shared.Render("error", ProblemOf(err))
	return page, err
}
