package web

import "github.com/masterwork/masterwork/internal/app/catalog"

// A Meter is how far an open run has got. The template "progress" shows it.
type Meter struct {
	// Progress is nil if it is not known. Problem then says why, if the journal cannot be read.
	Progress *catalog.Progress
	Problem  *Problem
	// Planned is 0 if it is not known, or if the run has gone beyond it.
	Planned int
}

// Meter reads an open run's progress.
func (r *Request) Meter(run *catalog.Run) Meter {
	progress := r.Now.Progress(run)
	switch {
	case progress == nil:
		return Meter{}
	case progress.Err != nil:
		return Meter{Problem: new(ProblemOf(progress.Err))}
	case progress.Done > run.Outline.Cells:
		return Meter{Progress: progress}
	}
	return Meter{Progress: progress, Planned: run.Outline.Cells}
}
