package store

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
)

// ViewToLabel is [View] for labellers. Where they audit a model, its journal has only the cases that they are asked
// about, as after [results.ReadAudited].
func ViewToLabel(path string) (*Run, error) {
	r, err := openWith(results.ReadAudited, path, "")
	if err != nil || r.Journal.Audit.Asked == 0 {
		return r, err
	}
	if r.End != nil && r.End.Record.Hashes["judge"] != cell.Human {
		return r, nil
	}
	// After an audit has shown a bias, people may label every cell.
	if err := r.Close(); err != nil {
		return nil, err
	}
	return View(path, "")
}
