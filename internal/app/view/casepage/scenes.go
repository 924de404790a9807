package casepage

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
)

const (
	// A page waits this long for a spec, or only for patienceIfLarge in a run of more than largeRun cells.
	patience        = 10 * time.Second
	patienceIfLarge = 850 * time.Millisecond
	largeRun        = 20_000

	unshown = "so the expected answer and what was extracted are not shown"
)

// A sceneCache keeps the scenes of the last run that was looked at, as 100,000 cases take most of a second to load.
// Scenes that have a run's hash stay true of that run, whatever then becomes of their files.
type sceneCache struct {
	mu   sync.Mutex
	last *sceneLoading
}

// A sceneLoading is one reading of a spec, which goes on behind the page that began it.
type sceneLoading struct {
	spec, hash string
	patience   time.Duration

	// The rest is set once done is closed.
	done   chan struct{}
	scenes []*scene.Scene
	err    error
	// retry is when the spec is worth another look, if it was not the run's.
	retry time.Time
}

// load returns at once.
func (c *sceneCache) load(workshop string, run *catalog.Run) *sceneLoading {
	spec, hash := run.Outline.Spec, run.Hash("scenes")
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.last; l != nil && l.spec == spec && l.hash == hash && !l.isStale() {
		return l
	}
	l := &sceneLoading{spec: spec, hash: hash, patience: patience, done: make(chan struct{})}
	if run.Outline.Cells > largeRun {
		l.patience = patienceIfLarge
	}
	c.last = l
	go func() {
		defer close(l.done)
		l.scenes, l.err = loadScenes(workshop, run)
		if run.Outline.Cells > largeRun {
			l.retry = time.Now().Add(time.Minute)
		}
	}()
	return l
}

// loadScenes gives none, and no error, for a run that was made without a spec.
func loadScenes(workshop string, run *catalog.Run) ([]*scene.Scene, error) {
	spec := run.Outline.Spec
	path := filepath.Join(workshop, filepath.FromSlash(spec))
	const restore = "to see them, restore the spec and its cases as they were when the run was made"
	switch {
	case run.Record == nil:
		return nil, fault.New("The run has not ended, %s.", unshown).Hint("open this page again once it has")
	case spec == "":
		return nil, nil
	case !filepath.IsLocal(filepath.FromSlash(spec)) || !disk.Exists(path):
		return nil, fault.New("The spec %s is no longer in the workshop, %s.", spec, unshown).Hint(restore)
	}
	header := store.ReadHeader(run.Dir)
	p, err := plan.LoadToShow(path, &header, run.Record)
	if err != nil {
		return nil, fault.New("The spec does not load, %s: %s", unshown, fault.FirstLine(err)).Hint(restore)
	}
	if p.Standard().ScenesHash() != run.Hash("scenes") {
		return nil, fault.New("The scenes of %s have changed since this run, %s.", spec, unshown).Hint(restore)
	}
	return p.Scenes, nil
}

func (l *sceneLoading) ended() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

func (l *sceneLoading) isStale() bool { return l.ended() && l.err != nil && time.Now().After(l.retry) }

// await gives the scene that has a case. It is nil if there is none, and the error may say why.
func (l *sceneLoading) await(key caseKey, since time.Time) (*scene.Scene, error) {
	select {
	case <-l.done:
	case <-time.After(l.patience - time.Since(since)):
	}
	if !l.ended() {
		return nil, fault.New("The spec's cases are still being read, %s yet.", unshown).Hint("load this page again")
	}
	for _, s := range l.scenes {
		if s.Name == key.sceneName && s.Case(key.id) != nil {
			return s, nil
		}
	}
	return nil, l.err
}
