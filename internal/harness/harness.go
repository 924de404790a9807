// Package harness wraps a model in the parts that its arm names.
//
// A part decides from the request alone, and from what it did earlier in the same
// conversation. So the model is sent the same in a run as under serve.
package harness

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness/compress"
	"github.com/masterwork/masterwork/internal/harness/memory"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/shape"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// The parts, as specs and events name them.
const (
	loopBreakerPart = "loop_breaker"
	idleNudgePart   = "idle_nudge"
	callCheckPart   = "call_check"
	briefingPart    = "briefing"
	memoryPart      = "memory"
	compressPart    = "compress"
	// Archive stands in place of a part for a passage that compress has let go for good.
	Archive = "archive"
)

// version is in every harness's hash. A release that changes what a part sends
// must raise it, so that an old acceptance is not taken for the new behaviour's.
const version = "1"

// A Harness is an arm's parts, with their files read. Many cells may use it at once.
type Harness struct {
	specs.Harness
	Hash     string // empty when no part is on
	Checkers Checkers

	skills     []*skill.Skill
	snapshot   *memory.Snapshot
	embeddings map[*specs.Model]*embeddings
	schemas    *cache[string, *shape.Schema]
	keys       provider.Keys
}

// Load reads a harness's files, and contacts nothing.
func Load(spec specs.Harness) (h *Harness, err error) {
	h = &Harness{Harness: spec}
	if spec == (specs.Harness{}) {
		return h, nil
	}
	h.embeddings = map[*specs.Model]*embeddings{}
	h.schemas = newCache[string, *shape.Schema]()
	h.Checkers, err = loadCheckers(spec)
	if err != nil {
		return nil, err
	}
	identity := append([]string{version}, h.Checkers.identity()...)
	if spec.Memory != nil {
		h.snapshot, err = memory.Load(spec.Memory.Snapshot.Path)
		if err != nil {
			return nil, fault.Within(spec.Memory.Snapshot.Place, err)
		}
		settled := h.memorySettings().Settled()
		m := *spec.Memory
		m.HalfLife = settled.HalfLife
		m.RetireAfter = settled.RetireAfter
		m.Results = settled.Results
		h.Memory = &m
		identity = append(identity, h.snapshot.Hash)
	}
	if spec.Compress != nil {
		c := *spec.Compress
		c.Budget = h.compressSettings().Settled().Budget
		if c.Limit > 0 && c.Limit < c.Budget {
			return nil, fault.At(c.Place+".limit", "is below the budget of %d", c.Budget).
				Hint("raise the limit, or lower the budget")
		}
		h.Compress = &c
	}
	for _, named := range spec.Embeddings() {
		model, err := provider.Load(*named)
		if err != nil {
			return nil, err
		}
		if h.Memory != nil && named == h.Memory.Embeddings {
			identity = append(identity, memoryPart)
		}
		h.embeddings[named] = newEmbeddings(model)
		identity = append(identity, model.Hash)
	}
	settings, err := json.Marshal(h.Harness)
	h.Hash = seal.Hash(append(identity, string(settings))...)
	return h, err
}

func (h *Harness) memorySettings() memory.Settings {
	return memory.Settings{HalfLife: h.Memory.HalfLife, Results: h.Memory.Results, RetireAfter: h.Memory.RetireAfter}
}

func (h *Harness) compressSettings() compress.Settings {
	return compress.Settings{Budget: h.Compress.Budget, Limit: h.Compress.Limit, Preset: h.Compress.Preset}
}

// Ready says what this machine lacks for the embeddings.
func (h *Harness) Ready() error {
	for _, named := range h.Embeddings() {
		if err := h.embeddings[named].model.Ready(); err != nil {
			return err
		}
	}
	return nil
}

// Open makes the embeddings and the checkers ready, and must come before any wrapping. A mistyped
// address would measure the arm without them, so something must listen there.
func (h *Harness) Open(ctx context.Context, pool *provider.Pool) (err error) {
	for _, named := range h.Embeddings() {
		e := h.embeddings[named]
		if err := e.model.Knock(ctx); err != nil {
			return err
		}
		e.embedder, err = pool.OpenEmbedder(ctx, e.model)
		if err != nil {
			return err
		}
	}
	h.keys = pool.Keys
	return h.Checkers.open(ctx, pool.Keys)
}

// Clash names one of these tools whose name the harness needs for its own, or returns "".
func (h *Harness) Clash(tools []chat.Tool) string {
	if i := slices.IndexFunc(tools, func(t chat.Tool) bool { return h.Memory != nil && memoryTool(t.Name) }); i >= 0 {
		return tools[i].Name
	}
	return ""
}

// ForCell wraps a model for one cell, whose memory starts from the snapshot and ends with it.
func (h *Harness) ForCell(model chat.Model) chat.Model {
	var store *memory.Store
	if h.Memory != nil {
		store = h.snapshot.Fork(h.memorySettings())
	}
	return h.wrap(model, store)
}

// wrap goes from the model outwards. call_check lies inside the parts that read
// calls, so that they get them mended, and compress sees all that is added.
func (h *Harness) wrap(model chat.Model, store *memory.Store) chat.Model {
	if h.Compress != nil {
		archived := newCache[seal.Digest, bool]()
		model = compressor{model, h.compressSettings(), h.embeddings[h.Compress.Embeddings], archived}
	}
	if h.Briefing != nil {
		model = briefing{model, *h.Briefing}
	}
	if h.CallCheck != nil {
		model = callCheck{model, *h.CallCheck, newBackstage(), h.schemas}
	}
	if h.Lint != nil {
		model = lint{model, *h.Lint, newBackstage(), h.Checkers.lint}
	}
	if h.Checkers.tries > 0 { // without tries it only counts, so not even a memory hears of it
		model = doneCheck{model, h.DoneCheck.Tries, h.Reflects(), newBackstage(), h.Checkers.done}
	}
	if h.Memory != nil {
		model = remembering{model, store, h.embeddings[h.Memory.Embeddings], newBackstage()}
	}
	if h.skills != nil {
		model = skillLoader{model, h.skills, newBackstage()}
	}
	if h.IdleNudge != nil {
		model = idleNudge{model, *h.IdleNudge}
	}
	if h.LoopBreaker != nil {
		model = loopBreaker{model, *h.LoopBreaker, newBackstage()}
	}
	if h.Reflects() {
		model = reflecting{model, store, h.embeddings[h.Memory.Embeddings], h.keys, newCache[seal.Digest, work]()}
	}
	return model
}
