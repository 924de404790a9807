package specs

import (
	"strconv"
	"strings"
	"time"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/text"
)

const day = 24 * time.Hour

// readAge gives 0 for false.
func readAge(n node, fallback time.Duration) time.Duration {
	if !n.exists() {
		return fallback
	}
	if n.is(cue.BoolKind) {
		return 0
	}
	age, err := time.ParseDuration(n.text())
	if days, inDays := strings.CutSuffix(n.text(), "d"); inDays {
		age, err = parseDays(days)
	}
	if err != nil || age <= 0 || age > 3650*day {
		n.mistake("cannot be %s", text.Excerpt(n.text())).
			hint(`write an age of up to ten years, such as "7d" or "12h"; or false`)
	}
	return age
}

// parseDays gives an age past any limit, and not one that has overflowed, for a number that is too large.
func parseDays(number string) (time.Duration, error) {
	days, err := strconv.ParseFloat(number, 64)
	return time.Duration(max(0, min(days, 10_000)) * float64(day)), err
}
