package ledger

import "time"

// An Exam is how a judge did on a rubric's exam. It is sat once.
type Exam struct {
	Format int       `json:"format"`
	Date   time.Time `json:"date"`
	Axis   string    `json:"axis"`
	// Hashes.
	Judge  string `json:"judge"`
	Rubric string `json:"rubric"`
	Exam   string `json:"exam"`

	Served    string   `json:"served"`
	Stamps    []string `json:"stamps"`
	Passed    bool     `json:"passed"`
	Reason    string   `json:"reason"`
	Items     int      `json:"items"`
	Agreed    int      `json:"agreed"`
	Agreement float64  `json:"agreement"`
	Low       float64  `json:"low"`
	High      float64  `json:"high"`
	Kappa     float64  `json:"kappa"`
	// Confusion has a row for each right label, and a column for each given one, then one for none.
	Labels    []string `json:"labels"`
	Confusion [][]int  `json:"confusion"`
	Changed   int      `json:"changed"` // items on which a repeat, or a pair's other order, gave another answer
	// RightByOrder is set for an exam of pairs. It counts the right votes as the rows are written, and swapped.
	// The other figures are then of what the two votes come to.
	RightByOrder []int `json:"right_by_order,omitempty"`
	// Noise is how far two scores of the same work may lie apart.
	Noise float64 `json:"noise"`
}

// AddExam records an exam.
func (l *Ledger) AddExam(name string, e *Exam) error {
	e.Format = format
	e.Date = time.Now().UTC().Truncate(time.Millisecond)
	l.Exams = append(l.Exams, e)
	return write(l, e.Date, name, examEnding, e)
}

// Sat returns a judge's first sitting of an exam on a rubric, or nil. With an
// empty exam it returns the sitting, of any, that showed the most noise.
func (l *Ledger) Sat(judge, rubric, exam string) (found *Exam) {
	for _, e := range l.Exams {
		if e.Judge != judge || e.Rubric != rubric {
			continue
		}
		earliest := e.Exam == exam && (found == nil || e.Date.Before(found.Date))
		noisiest := exam == "" && (found == nil || e.Noise > found.Noise)
		if earliest || noisiest {
			found = e
		}
	}
	return found
}
