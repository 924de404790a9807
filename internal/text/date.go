package text

import (
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/fault"
)

// Span is the day, the minute or the second that was typed for a flag. Both are zero if nothing was.
func Span(flag, typed string) (start, end time.Time, err error) {
	if typed == "" {
		return start, end, nil
	}
	lengths := map[string]time.Duration{
		time.DateOnly:         24 * time.Hour,
		"2006-01-02T15:04":    time.Minute,
		"2006-01-02T15:04:05": time.Second,
		time.RFC3339:          time.Second,
	}
	for layout, length := range lengths {
		if t, err := time.Parse(layout, strings.Replace(typed, " ", "T", 1)); err == nil {
			return t, t.Add(length), nil
		}
	}
	return start, end, fault.At(flag, "%q is not a date", typed).
		Hint("write it as 2026-03-31, or with a time as 2026-03-31T14:00; both are UTC")
}
