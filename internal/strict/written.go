package strict

import (
	"slices"
	"sync"
)

// A turn is an assistant's, as a server wrote it or as a client sent it back.
type turn struct {
	text, thought, signature, phase string
	// state is the novel field. calls has each call's, by its id.
	state  any
	calls  map[string]any
	prefix string
}

// marks are what a server knows its own turn by.
func (t turn) marks() (marks []string) {
	for id := range t.calls {
		marks = append(marks, "call "+id)
	}
	if t.text != "" {
		marks = append(marks, "text "+t.text)
	}
	slices.Sort(marks)
	return marks
}

// A lapse is how a turn that came back differs from the one that was written.
type lapse int

const (
	intact lapse = iota
	// rebound is a turn that is intact, but follows something else than it did.
	rebound
	lostState
	lostPhase
	lostThought
	changedThought // or its signature, or either is another turn's
)

// written holds the turns that a server has written.
type written struct {
	mu          sync.Mutex
	byMark      map[string][]turn
	bySignature map[string]turn
}

func (w *written) add(r reply, prefix string) {
	t := turn{r.Text, r.Thought, r.signature, r.phase, r.turnState(), map[string]any{}, prefix}
	// Of calls that share an id, it is the first that keeps it.
	for i, call := range slices.Backward(r.Calls) {
		t.calls[call.ID] = r.callState(i)
	}
	if r.vendor == Chat && len(r.Calls) == 0 {
		t.thought = "" // servers demand reasoning_content back only with calls
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byMark == nil {
		w.byMark, w.bySignature = map[string][]turn{}, map[string]turn{}
	}
	for _, mark := range t.marks() {
		w.byMark[mark] = append(w.byMark[mark], t)
	}
	w.bySignature[t.signature] = t
}

// judge compares a turn with each that it could be, and gives the least of the lapses.
func (w *written) judge(back turn) lapse {
	w.mu.Lock()
	defer w.mu.Unlock()
	var lapses []lapse
	for _, mark := range back.marks() {
		for _, original := range w.byMark[mark] {
			lapses = append(lapses, back.against(original))
		}
	}
	if len(lapses) > 0 {
		return slices.Min(lapses)
	}
	if back.signature == "" {
		return intact // someone else wrote it
	}
	// A client may have had to change the text or the ids, so the signature is all that is left to go by.
	original, found := w.bySignature[back.signature]
	if !found {
		return changedThought
	}
	return back.against(turn{thought: original.thought, signature: original.signature, prefix: original.prefix})
}

func (t turn) against(original turn) lapse {
	reasoned := original.thought != "" || original.signature != ""
	switch {
	case reasoned && t.thought == "" && t.signature == "":
		return lostThought
	case t.signature != original.signature, reasoned && t.thought != original.thought:
		return changedThought
	case original.phase != "" && t.text != "" && t.phase != original.phase:
		return lostPhase
	case !t.keepsStates(original):
		return lostState
	case original.signature != "" && t.prefix != original.prefix:
		return rebound
	}
	return intact
}

func (t turn) keepsStates(original turn) bool {
	if original.state != nil && encode(t.state) != encode(original.state) {
		return false
	}
	for id, state := range t.calls {
		if wanted := original.calls[id]; wanted != nil && encode(state) != encode(wanted) {
			return false
		}
	}
	return true
}

// judge refuses a turn for the lapses that all vendors word alike, and leaves the rest to its caller.
func (h *hearing) judge(back turn, at path) lapse {
	if h.server.Forget {
		return intact
	}
	found := h.server.written.judge(back)
	if found == lostState {
		h.refuse("%s: `%s` and `%s` must be passed back unchanged.", at.indexed(), novelOnTurn, novelOnCall)
	}
	return found
}
