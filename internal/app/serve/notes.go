package serve

import (
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/seal"
)

// notes are what the person who runs the server is told.
type notes struct {
	mu   sync.Mutex
	tell func(string)
	said map[seal.Digest]bool
}

// say passes on a note, but not one that it has just given.
func (n *notes) say(note string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.said == nil || len(n.said) > 1000 {
		n.said = map[seal.Digest]bool{}
	}
	if digest := seal.Sum(note); !n.said[digest] {
		n.said[digest] = true
		n.tell(note)
	}
}

// sayExpired tells of each of an arm's skills whose date has passed.
func sayExpired(a *arm.Arm, n *notes) {
	for _, warning := range arm.ExpiredSkills(a, time.Now()) {
		n.say(warning)
	}
}
