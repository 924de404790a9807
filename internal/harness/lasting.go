package harness

import (
	"context"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/memory"
)

// A Lasting is a model in its harness, for any number of conversations. Close it.
type Lasting struct {
	chat.Model
	// These are nil for an arm that lacks them.
	store      *memory.Store
	embeddings *embeddings
}

// Lasting wraps a model for any number of conversations, which share a memory in the
// file at path. Their callers may send back less of a turn than its provider needs.
func (h *Harness) Lasting(model chat.Model, path string) (l *Lasting, err error) {
	l = &Lasting{}
	if h.Memory != nil {
		l.embeddings = h.embeddings[h.Memory.Embeddings]
		l.store, err = h.snapshot.Open(path, h.memorySettings())
		if err != nil {
			return nil, err
		}
	}
	l.Model = WithThinking(h.wrap(unlessPreview{model}, l.store))
	return l, nil
}

// CallMemory answers a call of one of [memory.Tools] as the model's own would be. The arm must have a memory.
func (l *Lasting) CallMemory(
	ctx context.Context, tool, arguments string, log func(chat.Aside),
) (result string, bad bool, err error) {
	return l.store.Call(tool, arguments, l.embeddings.similarity(ctx, memoryPart, log))
}

// Close waits for a write to the memory that is under way.
func (l *Lasting) Close() error {
	if l.store == nil {
		return nil
	}
	return l.store.Close()
}
