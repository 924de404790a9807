// Package fault is the shape of every error a user can mend: the place, what
// is wrong there, and the way out.
package fault

import (
	"fmt"
	"strings"
)

// An Error is a mistake in the user's input.
type Error struct {
	Place string // "trial.cue:14:9: arms.terse.sytem", or empty
	What  string
	Way   string
	// Altered is set when a file that masterwork stored is not as it left it.
	Altered bool
}

// At returns an error at a place.
func At(place, format string, args ...any) *Error {
	return &Error{Place: place, What: fmt.Sprintf(format, args...)}
}

// Altered returns an error at a stored file that was changed.
func Altered(place, format string, args ...any) *Error {
	e := At(place, format, args...)
	e.Altered = true
	return e
}

// New returns an error that belongs to no one place.
func New(format string, args ...any) *Error { return At("", format, args...) }

// Hint adds the way out.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Way = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	s := e.What
	if e.Place != "" {
		s = e.Place + ": " + s
	}
	if e.Way != "" {
		s += "\nhint: " + e.Way
	}
	return s
}

// FirstLine is an error without its hint, to quote inside another message.
func FirstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// Within puts an outer place, such as the field that named a file, before err.
func Within(place string, err error) error {
	return fmt.Errorf("%s: %w", place, err)
}

// Newer refuses a stored file whose format this build does not know.
func Newer(path string, found, known int) error {
	return At(path, "format %d is not one that this masterwork reads (1 to %d)", found, known).
		Hint("upgrade masterwork, or restore the file from git if it was edited")
}
