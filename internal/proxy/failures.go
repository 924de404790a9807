package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// mostWarnings bounds those of one cell.
const mostWarnings = 8

// mostBroken is how many replies in a row may fail to reach the agent. A model's request has as many tries.
const mostBroken = 4

// A rejection is a server's of one request.
type rejection struct {
	topic, request seal.Digest
	redraw         chat.Redraw
}

// failures follow the calls of one cell that did not go well, and say what the cell comes to.
//
// A failure that reaches the agent stays open until a later reply is delivered. If none is, the cell is lost,
// whatever the agent made of the error: an arm must not be scored on its server's fault.
type failures struct {
	mu       sync.Mutex
	redraws  chat.RedrawLog
	warnings []string
	// open is the latest failure since a reply was delivered, or nil.
	open *chat.Loss
	// broke is set if that was on the way to the agent. Otherwise the server rejected the request.
	broke bool
	// brokenInARow counts such failures since a reply was delivered.
	brokenInARow int
	// unmended are the rejections after which no request on their topic has been answered.
	unmended []rejection
	// overflowed is set while the latest reply says that its request did not fit the context.
	overflowed bool
}

// redrawn takes in an attempt that the proxy or the agent repeats.
func (f *failures) redrawn(r chat.Redraw) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.redraws.Note(r)
}

// undelivered takes in a reply that the surroundings kept from the agent. It reports whether that may ask again.
func (f *failures) undelivered(loss *chat.Loss) (again bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settle()
	f.brokenInARow++
	if f.brokenInARow >= mostBroken {
		return false
	}
	f.open, f.broke = loss, true
	return true
}

// rejected takes in a request that the server found wrong. To send a mended one is no redraw.
func (f *failures) rejected(topic, request seal.Digest, loss *chat.Loss) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settle()
	f.open, f.broke = loss, false
	f.unmended = slices.DeleteFunc(f.unmended, func(r rejection) bool { return r.topic == topic })
	f.unmended = append(f.unmended, rejection{topic, request, loss.Redraw()})
}

// asked finds a rejected request that is sent again unchanged. The rejection may have been of the model's draw.
func (f *failures) asked(body []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.unmended) == 0 {
		return
	}
	digest := seal.Sum(string(body))
	if i := slices.IndexFunc(f.unmended, func(r rejection) bool { return r.request == digest }); i >= 0 {
		f.redraws.Note(f.unmended[i].redraw)
		f.unmended = slices.Delete(f.unmended, i, i+1)
	}
}

// delivered takes in a turn that has reached the agent.
func (f *failures) delivered(topic seal.Digest, reply chat.Reply) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unmended = slices.DeleteFunc(f.unmended, func(r rejection) bool { return r.topic == topic })
	if f.open != nil && !f.broke {
		f.addWarning("the agent went on after " + f.open.Cause)
	}
	f.settle()
	f.brokenInARow = 0
	f.overflowed = reply.Finish == chat.Overflowed
}

// settle closes the open failure, since the cell has gone on after it.
func (f *failures) settle() {
	if f.open != nil && f.broke {
		f.redraws.Note(f.open.Redraw())
	}
	f.open = nil
}

func (f *failures) warn(warning string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.addWarning(warning)
}

func (f *failures) addWarning(warning string) {
	if len(f.warnings) < mostWarnings && !slices.Contains(f.warnings, warning) {
		f.warnings = append(f.warnings, warning)
	}
}

// loss is that of the open failure, or nil. It is for a session that has closed.
// answered says that the model replied in this cell, so that its name and params cannot be what was wrong.
func (f *failures) loss(answered bool) error {
	if f.open == nil {
		return nil
	}
	loss := *f.open
	if f.broke {
		loss.Passing = !loss.Fatal // nothing has tried it again yet
		return &loss
	}
	if answered {
		loss.Fatal, loss.Misnamed = false, false
	}
	if !loss.Fatal {
		loss.Way = "if that happens every time, fix the agent's request or the params of through"
		loss.Cause += "; " + loss.Way
	}
	return &loss
}

// allRedraws are those of a session that has closed with this error.
// A cell that went on without a rejected call may have done worse for it, so that counts as one.
func (f *failures) allRedraws(err error) []chat.Redraw {
	if err == nil || errors.Is(err, context.DeadlineExceeded) {
		for _, r := range f.unmended {
			f.redraws.Note(r.redraw)
		}
	}
	return f.redraws.Unkept
}
