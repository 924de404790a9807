package harness

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/rank"
	"github.com/masterwork/masterwork/internal/text"
)

const (
	failuresBeforePause = 3
	pause               = time.Minute
	embedWithin         = 30 * time.Second // for one batch
	batch               = 64
	// Small models take 512 tokens, and in dense text each byte can be one.
	embeddedBytes = 500
)

// embeddings are one part's. Its cells share the vectors, and the pause after failures.
type embeddings struct {
	model    *provider.Model
	embedder chat.Embedder
	vectors  *cache[string, []float32]

	mu       sync.Mutex
	failures int // in a row
	resume   time.Time
}

func newEmbeddings(model *provider.Model) *embeddings {
	return &embeddings{model: model, vectors: newCache[string, []float32]()}
}

var errPaused = errors.New("they failed three times running, and are left alone for a minute")

// similarity is nil when there are no embeddings.
func (e *embeddings) similarity(ctx context.Context, part string, log func(chat.Aside)) rank.Similarity {
	if e == nil {
		return nil
	}
	return func(query string, texts []string) (cosines []float64) {
		vectors, err := e.embed(ctx, append([]string{query}, texts...))
		if err != nil {
			log(chat.Aside{Part: part, Unembedded: true, Warning: "scored without its embeddings: " + err.Error()})
			return nil
		}
		for _, v := range vectors[1:] {
			cosines = append(cosines, cosine(vectors[0], v))
		}
		return cosines
	}
}

// embed shortens the texts in place. A blank one, which servers refuse, has no vector.
func (e *embeddings) embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	e.mu.Lock()
	paused := time.Now().Before(e.resume)
	e.mu.Unlock()
	if paused {
		return nil, errPaused
	}
	found := map[string][]float32{"": nil}
	var wanted []string
	for i := range texts {
		texts[i] = text.Prefix(text.Head(texts[i], embeddedBytes), embeddedBytes)
		if _, asked := found[texts[i]]; asked {
			continue
		}
		vector, cached := e.vectors.get(texts[i])
		found[texts[i]] = vector
		if !cached {
			wanted = append(wanted, texts[i])
		}
	}
	for some := range slices.Chunk(wanted, batch) {
		fresh, err := e.fetch(ctx, some)
		if err != nil {
			return nil, err
		}
		for i, v := range fresh {
			found[some[i]] = v
			e.vectors.add(some[i], v, len(some[i])+4*len(v))
		}
	}
	for _, t := range texts {
		vectors = append(vectors, found[t])
	}
	return vectors, nil
}

func (e *embeddings) fetch(ctx context.Context, texts []string) ([][]float32, error) {
	brief, cancel := context.WithTimeout(ctx, embedWithin)
	defer cancel()
	vectors, err := e.embedder.Embed(brief, texts)
	e.mu.Lock()
	defer e.mu.Unlock()
	if err == nil {
		e.failures = 0
	} else if ctx.Err() == nil {
		e.failures++
		if e.failures >= failuresBeforePause {
			e.failures = 0
			e.resume = time.Now().Add(pause)
		}
	}
	return vectors, err
}

func cosine(a, b []float32) float64 {
	var dot, aa, bb float64
	for i := 0; len(a) == len(b) && i < len(a); i++ {
		x, y := float64(a[i]), float64(b[i])
		dot, aa, bb = dot+x*y, aa+x*x, bb+y*y
	}
	if aa == 0 || bb == 0 {
		return 0
	}
	return dot / math.Sqrt(aa*bb)
}
