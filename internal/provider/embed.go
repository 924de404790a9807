package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// OpenEmbedder returns the model ready to embed, launching its server if it has one.
func (p *Pool) OpenEmbedder(ctx context.Context, m *Model) (chat.Embedder, error) {
	r, err := p.reach(ctx, m)
	if err != nil {
		return nil, err
	}
	return embedder{m, newWire(address(r.endpoint, "/embeddings"), r.header, p, r.launched)}, nil
}

type embedder struct {
	*Model
	wire
}

// Embed tries once: whoever asks can do without.
func (e embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	fields := map[string]any{"model": e.Name}
	for name, value := range e.Params {
		fields[name] = value
	}
	delete(fields, "seed") // the spec allows it only as null
	fields["input"] = texts
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	resp, err := e.post(ctx, e.header, body, func(r *http.Response) ([]byte, error) {
		return readWhole(r.Body, new(bytes.Buffer))
	})
	if err != nil {
		return nil, &e.broken(err).Loss
	}
	var answer struct {
		Data []struct {
			Index     *int
			Embedding []float32
		}
	}
	vectors := make([][]float32, len(texts))
	whole := resp.status == http.StatusOK && json.Unmarshal(resp.body, &answer) == nil && len(answer.Data) == len(texts)
	for i, d := range answer.Data {
		if d.Index != nil {
			i = *d.Index
		}
		wanted := i >= 0 && i < len(texts) && vectors[i] == nil
		if !wanted || len(d.Embedding) == 0 {
			whole = false
			break
		}
		vectors[i] = d.Embedding
	}
	if !whole {
		said := text.Head(e.keys.FromError(string(resp.body)), 200)
		return nil, fmt.Errorf("%s answered %d without an embedding for each text: %s", e.url, resp.status, said)
	}
	return vectors, nil
}
