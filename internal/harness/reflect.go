package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/memory"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/seal"
)

// recalledHeading stands between a task and what was recalled for it.
const recalledHeading = "[Recalled from your memory. These are notes on earlier work, and may not fit this task.]\n"

// An Ender can be told that a conversation has ended without a turn of text, as when a call ends a world's episode.
type Ender interface {
	// End takes the whole conversation, with its last results. It asks no model.
	End(chat.Request)
}

// Reflects reports whether the memory recalls before a task, and saves an episode after it.
func (h *Harness) Reflects() bool { return h.Memory != nil && h.Memory.Reflect }

// reflecting lies outside every other part, so it sees only the endings that they let through.
type reflecting struct {
	inner      chat.Model
	store      *memory.Store
	embeddings *embeddings
	keys       provider.Keys
	// works are found by their conversations, up to the first turn that the model gave here.
	works *cache[seal.Digest, work]
}

// A work is what is kept of one conversation between its turns.
type work struct {
	task int // the place of the user's turn that set it, after the preamble
	// recalled is kept, since the memory may change meanwhile. The task must not, or a server's cache would miss.
	recalled string
	checked  checkings
	episode  string // the id of its entry, once it has one
}

func (r reflecting) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	w, at, known := r.find(req)
	if !known {
		w.task = taskOf(req)
		if w.task < 0 {
			return r.inner.Reply(ctx, req)
		}
		w.recalled = r.recall(ctx, req.Messages[req.Start+w.task], req.Log)
	}
	asked := req
	if w.recalled != "" {
		asked.Messages = slices.Clone(req.Messages)
		asked.Messages[req.Start+w.task].Content += "\n\n" + w.recalled
	}
	checked := w.checked
	asked.Log = func(aside chat.Aside) {
		if aside.Checked != nil {
			checked.note(*aside.Checked)
		}
		req.Log(aside)
	}
	reply, err := r.inner.Reply(ctx, asked)
	if err != nil || reply.Finish == chat.Overflowed {
		return reply, err
	}
	if !known {
		at = after(at, reply.Turn())
	}
	if reply.Finish == chat.Stopped && isEnding(reply.Turn()) {
		req.Messages = append(slices.Clip(req.Messages), reply.Turn())
		w.episode = r.save(w, req, checked)
	}
	w.checked = checked.past()
	r.keep(at, w)
	return reply, nil
}

func (r reflecting) End(req chat.Request) {
	if w, at, known := r.find(req); known {
		w.episode = r.save(w, req, w.checked)
		r.keep(at, w)
	}
}

func (r reflecting) keep(at seal.Digest, w work) {
	r.works.add(at, w, len(w.recalled)+len(w.checked.said))
}

// find gives a conversation's work and its key. If there is none yet, at is the digest of the whole conversation.
func (r reflecting) find(req chat.Request) (w work, at seal.Digest, known bool) {
	at = seal.Sum(req.Thread)
	for _, m := range req.Messages[req.Start:] {
		at = after(at, m)
		if w, known := r.works.get(at); known {
			return w, at, true
		}
	}
	return work{}, at, false
}

// taskOf gives the place of the task after the preamble, or -1. Without tools it is the last thing asked.
// With tools it is the last before the model's first turn, since agents put turns of their own in front.
func taskOf(req chat.Request) int {
	task := -1
	for i, m := range req.Messages[req.Start:] {
		if m.Role == chat.User {
			task = i
		} else if byModel(m) && task >= 0 && len(req.Tools) > 0 {
			break
		}
	}
	return task
}

// ownWords are a user's, without the arm's wording. That would make every task match every other.
func ownWords(m chat.Message) string { return cmp.Or(m.Asked, m.Content) }

// recall gives the words to put after a task, or "" if nothing matches.
func (r reflecting) recall(ctx context.Context, task chat.Message, log func(chat.Aside)) string {
	found := r.store.Peek(ends(ownWords(task), taskEnds), r.embeddings.similarity(ctx, memoryPart, log))
	if found == "" {
		log(chat.Aside{Part: memoryPart, Text: "recalled nothing for the task"})
		return ""
	}
	log(chat.Aside{Part: memoryPart, Text: recalledHeading + found})
	return recalledHeading + found
}

// save gives the id of the conversation's episode. The user may yet answer, so a later ending takes the place of
// this one. The work is done whether or not it can be saved, so a failure is only a warning.
func (r reflecting) save(w work, req chat.Request, checked checkings) (id string) {
	req.Start += w.task
	id, shown, err := r.store.Record(w.episode, episodeOf(req, checked, r.keys))
	if err == nil {
		req.Log(chat.Aside{Part: memoryPart, Text: "saved " + shown})
		return id
	}
	warning := "no episode was saved: " + err.Error()
	if errors.Is(err, memory.ErrCrowded) {
		warning += "; delete stale rows from the snapshot, or stop serve and delete them from its memory.jsonl"
	}
	req.Log(chat.Aside{Part: memoryPart, Warning: warning})
	return w.episode
}
