package ledger

import (
	"slices"
	"time"
)

// A Turn spends the attempt of a later candidate under first_of. The run's [Start] has spent the first one's.
type Turn struct {
	Format  int       `json:"format"`
	Date    time.Time `json:"date"`
	Run     string    `json:"run"`
	Journal string    `json:"journal"`
	Lock    string    `json:"lock"`
	Arm     string    `json:"arm"` // its name in the run
}

// AddTurn records that a candidate has begun to show results, unless the ledger knows.
func AddTurn(l *Ledger, t Turn) error {
	if HasTurn(l, t.Journal, t.Arm) {
		return nil
	}
	t.Format = format
	t.Date = time.Now().UTC()
	l.Turns = append(l.Turns, &t)
	return write(l, t.Date, t.Run, turnEnding, t)
}

// HasTurn reports whether a later candidate of a journal has spent its attempt.
func HasTurn(l *Ledger, journal, arm string) bool {
	return slices.ContainsFunc(l.Turns, func(t *Turn) bool { return t.Journal == journal && t.Arm == arm })
}

// turnsSpent is [Ledger.Spent] for the turns alone.
func turnsSpent(l *Ledger, lock, journal string) (all, before int) {
	start := l.StartOf(journal)
	for _, t := range l.Turns {
		if t.Lock != lock {
			continue
		}
		all++
		if start == nil || t.Journal != journal && t.Date.Before(start.Date) {
			before++
		}
	}
	return all, before
}

// attemptsOf counts those that a start spends.
func attemptsOf(s *Start) int {
	if s.InTurn {
		return 1
	}
	return len(s.Candidates)
}
