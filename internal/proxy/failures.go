package proxy

import (
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// mostWarnings bounds those of one cell.
const mostWarnings = 8

// failures follow the calls of one cell that did not go well, and say what the cell comes to.
//
// A failure that reaches the agent stays open until a later reply is delivered. If none is, the cell is lost,
// whatever the agent made of the error: an arm must not be scored on its server's fault.
type failures struct {
	keep func(chat.Redraw) error // or nil

	mu       sync.Mutex
	redraws  []chat.Redraw // those that keep has not stored
	warnings []string
	// open is the latest failure since a reply was delivered, or nil.
	open *chat.Loss
	// broke is set if that was on the way to the agent. Otherwise the server rejected the request.
	broke bool
	// rejections are by the digest of the request.
	rejections map[seal.Digest]chat.Redraw
	// overflowed is set while the latest reply says that its request did not fit the context.
	overflowed bool
}

// redrawn takes in an attempt that the proxy or the agent repeats.
func (f *failures) redrawn(r chat.Redraw) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.store(r)
}

func (f *failures) store(r chat.Redraw) {
	if r.Doubtful && f.keep != nil && f.keep(r) == nil {
		return
	}
	f.redraws = append(f.redraws, r)
}

// undelivered takes in a reply that the surroundings kept from the agent.
func (f *failures) undelivered(loss *chat.Loss) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settle()
	f.open, f.broke = loss, true
}

// rejected takes in a request that the server found wrong. To send a mended one is no redraw.
func (f *failures) rejected(request seal.Digest, loss *chat.Loss) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settle()
	f.open, f.broke = loss, false
	if f.rejections == nil {
		f.rejections = map[seal.Digest]chat.Redraw{}
	}
	f.rejections[request] = loss.Redraw()
}

// asked finds a rejected request that is sent again unchanged. The rejection may have been of the model's draw.
func (f *failures) asked(request func() seal.Digest) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.rejections) == 0 {
		return
	}
	digest := request()
	if redraw, again := f.rejections[digest]; again {
		delete(f.rejections, digest)
		f.store(redraw)
	}
}

// delivered takes in a turn that has reached the agent.
func (f *failures) delivered(reply chat.Reply) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.open != nil && !f.broke {
		f.addWarning("the agent went on after " + f.open.Cause)
	}
	f.settle()
	f.overflowed = reply.Finish == chat.Overflowed
}

// settle closes the open failure, since the cell has gone on after it.
func (f *failures) settle() {
	if f.open != nil && f.broke {
		f.store(f.open.Redraw())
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
func (f *failures) loss() error {
	if f.open == nil {
		return nil
	}
	loss := *f.open
	loss.Passing = f.broke && !loss.Fatal // nothing has tried it again yet
	return &loss
}
