package chat

import (
	"cmp"
	"errors"
)

// A Redraw is one time that a request was sent again, or a cell was played again.
type Redraw struct {
	Cause string `json:"cause"`
	// Doubtful is set when the redraw may have erased an outcome of the arm's.
	Doubtful bool `json:"doubtful,omitempty"`
	// Failed is set when the cell had failed, and on_failure had it played again.
	Failed bool `json:"failed,omitempty"`
	// Charged is set when the cause was no fault that hits both arms alike, so that no other redraw offsets it.
	Charged bool `json:"charged,omitempty"`
}

// A RedrawLog gathers the redraws of one play.
type RedrawLog struct {
	// Keep stores a doubtful one at once, so that a kill cannot lose it. It may be nil.
	Keep func(Redraw) error
	// Unkept are all the others, which the play must list.
	Unkept []Redraw
}

// Note takes in a redraw.
func (l *RedrawLog) Note(r Redraw) {
	if r.Doubtful && l.Keep != nil {
		if err := l.Keep(r); err == nil {
			return
		}
	}
	l.Unkept = append(l.Unkept, r)
}

// A Loss is a failure of the surroundings and not of the arm.
type Loss struct {
	Cause string
	Way   string // what to do about it, if known
	Fatal bool   // every other cell would meet it too
	// Misnamed is set when the fault is in the arm's own name, endpoint or params.
	// Without Fatal it may be the case's instead, which only the arm's other cells can show.
	Misnamed bool
	// Kind is the cause in a few words that many cells can share, such as "the server answered 502".
	Kind string
	// Free is set when the model cannot have started, so that playing the cell again erases nothing.
	Free bool
	// Passing is set when the cell is worth another play at once, as nothing has tried it again yet.
	Passing bool
	// MayBeArms is set when the scene's user or server failed on something that the arm said or called.
	// If that recurs on every replay, the cell has failed.
	MayBeArms bool
}

func (l *Loss) Error() string { return l.Cause }

// Redraw is what asking again after this loss comes to.
func (l *Loss) Redraw() Redraw {
	return Redraw{Cause: cmp.Or(l.Kind, "the cell was lost"), Doubtful: !l.Free}
}

// Unsent is an error that came while the arm had nothing under way, such as in the queue for its server.
type Unsent struct{ error }

func (u Unsent) Unwrap() error { return u.error }

// BeforeArm marks an error that came while the arm had nothing under way, so that a redraw after it is free.
func BeforeArm(err error) error {
	loss, lost := errors.AsType[*Loss](err)
	if !lost {
		return Unsent{err}
	}
	free := *loss
	free.Free = true
	return &free
}

// AfterAnswer takes that mark off an error, for a cell that would throw an earlier answer away.
func AfterAnswer(err error) error {
	if unsent, ok := errors.AsType[Unsent](err); ok {
		return unsent.error
	}
	loss, lost := errors.AsType[*Loss](err)
	if !lost || !loss.Free {
		return err
	}
	doubtful := *loss
	doubtful.Free = false
	doubtful.Kind += ", after an earlier turn of the cell"
	return &doubtful
}
