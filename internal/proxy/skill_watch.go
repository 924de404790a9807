package proxy

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
)

// A skillWatch finds the loads of skills in one session's requests.
//
// Requests repeat what came before. So a text counts once for each call that brought it,
// and one that no call brought counts only if it is new to the session.
type skillWatch struct {
	*skillIndex
	// question is what the case itself says, which is no load even if a skill says the same.
	question passage
	seed     maphash.Seed

	mu    sync.Mutex
	begun bool
	// standing has the hashes of the system texts and lists of tools that have been read.
	standing map[uint64]bool
	// calls has the ids of the calls that brought each file.
	calls map[skillFile][]string
	// shown has the skills whose description, body or file was in some request.
	shown map[string]bool
}

type skillFile struct{ skill, file string }

// newSkillWatch gives nil for a nil index.
func newSkillWatch(index *skillIndex, job cell.Job) *skillWatch {
	if index == nil {
		return nil
	}
	question := job.Input
	for _, m := range job.History {
		question += "\n" + m.Content
	}
	return &skillWatch{
		skillIndex: index, question: newPassage(question, index.sought), seed: maphash.MakeSeed(),
		standing: map[uint64]bool{}, calls: map[skillFile][]string{}, shown: map[string]bool{},
	}
}

// loadsIn gives the loads that are new in a request. calls are those of the turn that it goes on from.
func (w *skillWatch) loadsIn(passed *dialect.Passed, body []byte, calls []chat.Call) (loads []cell.SkillLoad) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.begun {
		// A program that resumes a conversation may have listed its skills many turns ago.
		w.noteDescriptions(newPassage(string(body), nil))
		w.begun = true
	}
	for _, raw := range passed.Standing() {
		if sum := maphash.Bytes(w.seed, raw); !w.standing[sum] {
			w.standing[sum] = true
			loads = append(loads, w.read(chat.Message{Content: string(raw)}, nil)...)
		}
	}
	for _, m := range sinceLastTurn(passed) {
		loads = append(loads, w.read(m, calls)...)
	}
	return loads
}

// sinceLastTurn passes over a last message of the assistant's, in which the agent has begun the reply.
func sinceLastTurn(passed *dialect.Passed) (news []chat.Message) {
	for m := range passed.Backwards() {
		if m.Role != chat.Assistant {
			news = append(news, m)
		} else if news != nil {
			break
		}
	}
	slices.Reverse(news)
	return news
}

func (w *skillWatch) read(m chat.Message, calls []chat.Call) (loads []cell.SkillLoad) {
	p := newPassage(m.Content, w.sought)
	w.noteDescriptions(p)
	for _, s := range w.skills {
		cause := causeOf(m, calls, s)
		for _, file := range s.filesIn(p, cause.Arguments, w.question) {
			key := skillFile{s.name, file}
			earlier := w.calls[key]
			if slices.Contains(earlier, cause.ID) || cause.ID == "" && earlier != nil {
				continue
			}
			w.calls[key] = append(earlier, cause.ID)
			w.shown[s.name] = true
			loads = append(loads, cell.SkillLoad{Skill: s.name, File: file})
		}
	}
	return loads
}

// causeOf is the call for which a message would hold a skill, or the zero value.
// Claude Code answers its Skill tool with a few words, and sends the body after those as the user's.
func causeOf(m chat.Message, calls []chat.Call, s indexedSkill) chat.Call {
	for _, call := range calls {
		if m.Role == chat.Result && call.ID == m.CallID || m.Role != chat.Result && s.isArgumentOf(call.Arguments) {
			return call
		}
	}
	return chat.Call{ID: m.CallID}
}

func (w *skillWatch) noteDescriptions(p passage) {
	for _, s := range w.skills {
		w.shown[s.name] = w.shown[s.name] || p.holdsAll(s.description)
	}
}

// unshown names the skills of which the model could know no more than the name. It is for a session that has closed.
func (w *skillWatch) unshown() (names []string) {
	if w == nil || !w.begun {
		return nil
	}
	for _, s := range w.skills {
		if !w.shown[s.name] {
			names = append(names, s.name)
		}
	}
	return names
}
