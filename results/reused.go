package results

import (
	"io"
	"path/filepath"
	"time"
)

// Reused sums up what a run took from earlier ones, and did not pay for.
type Reused struct {
	Cells  int `json:"cells"`
	Labels int `json:"labels"`
	// Calls, Tokens and Cost are what those once took.
	Calls  int       `json:"calls"`
	Tokens *float64  `json:"tokens"`
	Cost   *float64  `json:"cost"`
	Oldest time.Time `json:"oldest"`
	// Unchecked names the arms, or the judge, whose model no new reply had named.
	Unchecked []string `json:"unchecked,omitempty"`
}

// A Place is where one line lies in a journal.
type Place struct {
	At   int64
	Size uint32
}

// PlaceOf returns that of a cell's play, or with an axis that of the first label which has its latest's key.
// A label that replaced another is not there to be reused.
func PlaceOf(j *Journal, key Key, axis string) Place {
	if axis != "" {
		return j.labels.byCell[labelKey{key, axis}].place
	}
	e, _ := j.cells.find(key)
	return Place{At: e.playAt, Size: e.playSize}
}

// ReadPlace reads one play or one label from the journal in dir, without the time that opening it takes.
// The play is as it was first stored, so it lacks any later redraw or price. Both are nil if neither lies there.
func ReadPlace(dir string, p Place) (*Play, *Label) {
	f := lineFile{path: filepath.Join(dir, journalFile), readOnly: true}
	if f.open() != nil {
		return nil, nil
	}
	defer f.handle.Close()
	raw, err := io.ReadAll(io.NewSectionReader(f.handle, p.At, int64(p.Size)))
	var l line
	if err != nil || decode(raw, &l) != nil {
		return nil, nil
	}
	return l.Play, l.Label
}
