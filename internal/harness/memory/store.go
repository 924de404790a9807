package memory

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/rank"
	"github.com/masterwork/masterwork/internal/text"
)

// A Store answers a model's calls. It is safe for concurrent use.
type Store struct {
	settings Settings
	wall     func() time.Time // nil in a fork
	opened   time.Time

	mu      sync.Mutex
	entries []*entry // shared with the snapshot and with recalls under way, so replaced and never changed
	now     time.Time
	file    *file // nil in a fork
	closed  bool
}

// Fork returns a store for one cell. Its writes stay in it. Its clock starts at
// the snapshot's newest time, and moves only with its calls.
func (s *Snapshot) Fork(settings Settings) *Store {
	return &Store{settings: settings.Settled(), entries: s.entries, now: s.newest}
}

// Open returns the store that lasts in the file at path. If there is no such
// file, it is made from the snapshot, with all times shifted so that the newest
// is now. The caller must keep other processes from opening it too.
func (s *Snapshot) Open(path string, settings Settings) (*Store, error) {
	return s.open(path, settings, time.Now)
}

func (s *Snapshot) open(path string, settings Settings, wall func() time.Time) (*Store, error) {
	if s.path != "" && sameFile(s.path, path) {
		return nil, fault.At(text.Path(path), "is the snapshot, which is never written").
			Hint("copy it to another place, and name the copy as the snapshot")
	}
	now := wall().UTC().Truncate(time.Second)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		s = s.shifted(now)
	} else {
		s, err = Load(path)
		if err != nil {
			return nil, err
		}
	}
	store := s.Fork(settings)
	store.wall = wall
	store.opened = now
	store.now = later(now, s.newest)
	store.file = &file{path: path}
	// This also clears away a cut line, which the next write would run into.
	if err := store.file.rewrite(store.entries); err != nil {
		return nil, err
	}
	return store, nil
}

func (s *Snapshot) shifted(now time.Time) *Snapshot {
	moved := &Snapshot{newest: now}
	for _, e := range s.entries {
		e := *e
		e.At = now.Add(e.At.Sub(s.newest))
		moved.entries = append(moved.entries, &e)
	}
	return moved
}

// tick moves the clock on for one call. The wall clock counts only in whole
// hours, so that until then a lasting store ranks and retires exactly as a fork.
func (s *Store) tick() { s.now = s.nextTick() }

func (s *Store) nextTick() time.Time {
	next := s.now.Add(time.Millisecond)
	if s.wall == nil {
		return next
	}
	return later(next, s.opened.Add(s.wall().Sub(s.opened).Truncate(time.Hour)))
}

var errClosed = errors.New("the memory is closed")

// Call answers a call of one of [Tools]. If bad is set, nothing was changed and
// the result tells the model how to mend its call. An error is a failure to
// save. Similar may be nil, and is called with no lock held.
func (s *Store) Call(tool, arguments string, similar rank.Similarity) (result string, bad bool, err error) {
	s.mu.Lock()
	s.tick()
	closed := s.closed
	s.mu.Unlock()
	switch {
	case closed:
		return "", false, errClosed
	case tool == "remember":
		result, err = s.remember(readArguments(arguments, `{"text": "what to remember"}`))
	case tool == "recall":
		result, err = s.recall(readArguments(arguments, `{"query": "words to look for"}`), similar)
	default:
		err = refusal{fault.New("there is no tool %q", text.Head(tool, 40)).Hint("call remember or recall")}
	}
	if r, refused := errors.AsType[refusal](err); refused {
		return r.Error(), true, nil
	}
	return result, false, err
}

// A refusal is the model's mistake, and not the disk's.
type refusal struct{ mistake *fault.Error }

func (r refusal) Error() string { return r.mistake.Error() }

func readArguments(arguments, example string) *fields {
	f := &fields{}
	dec := json.NewDecoder(strings.NewReader(arguments))
	dec.UseNumber()
	if !json.Valid([]byte(arguments)) || dec.Decode(&f.values) != nil {
		f.fail(fault.New("the arguments are not a JSON object").Hint("write %s", example))
	}
	return f
}

// put adds or replaces entries, under the lock. The disk goes first, so that a
// model never sees what a restart would lose.
func (s *Store) put(changed ...*entry) error {
	if s.closed {
		return errClosed
	} else if len(changed) == 0 {
		return nil
	}
	entries := slices.Clone(s.entries)
	for _, e := range changed {
		if i := find(entries, e.ID); i >= 0 {
			entries[i] = e
		} else {
			entries = append(entries, e)
		}
	}
	if s.file != nil {
		if err := s.file.save(entries, changed); err != nil {
			return err
		}
	}
	s.entries = entries
	return nil
}

// Pinned returns the pinned facts as "id: text", in the order they were first saved.
func (s *Store) Pinned() (facts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if e.Pinned {
			facts = append(facts, e.ID+": "+fenced(e.Text))
		}
	}
	return facts
}

// Close waits for a write under way, and makes later calls fail.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return nil
}
