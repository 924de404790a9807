package provider

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/limit"
)

// An Identity is all the names by which a model is known. Two that share one are the same model.
type Identity []string

// Meets reports whether they share one.
func (id Identity) Meets(other Identity) bool {
	return slices.ContainsFunc(id, func(name string) bool { return name != "" && slices.Contains(other, name) })
}

// trimmings are a host, as promptfoo writes it before a name, and an ending that tells no model from another.
var trimmings = regexp.MustCompile(`^(openai|azure\w*|anthropic|ollama|openrouter|google|vertex|bedrock|mistral` +
	`|groq|togetherai|xai|deepseek|localai|litellm):((chat|messages|completion|responses):)?` +
	`|(\.gguf|[:-]latest|:free|[-@]\d{4}-?\d\d-?\d\d)$`)

// Named is the identity of models by these names, whoever hosts them and however they are dated.
func Named(names ...string) (id Identity) {
	for _, name := range names {
		id = append(id, trimmings.ReplaceAllString(strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:]), ""))
	}
	return id
}

// Identity is what can be told of a model without asking its server.
func (m *Model) Identity() Identity {
	switch {
	case m.Simulated():
		return Identity{m.Hash}
	case m.server == nil:
		return Identity{m.Endpoint + " " + m.Name}
	}
	id := append(Identity{m.started}, m.server.Large()...)
	for i, word := range m.Launch[1:] {
		if slices.Contains([]string{"-hf", "--hf-repo", "serve"}, m.Launch[i]) && strings.Contains(word, "/") {
			id = append(id, Named(word)...)
		}
	}
	return id
}

// Identify adds what the model's server says that it serves. It makes no model
// call, and launches nothing.
func (p *Pool) Identify(ctx context.Context, m *Model) Identity {
	if m.Simulated() || m.server != nil {
		return m.Identity()
	}
	r := newRemote(m, m.Endpoint, p, nil)
	var list struct {
		Data []struct {
			ID, Root string
			OwnedBy  string `json:"owned_by"`
		}
	}
	r.get(ctx, address(r.endpoint, "/models"), &list)
	id := Named(m.Name)
	for _, served := range list.Data {
		// A server with one model, as llama.cpp is, answers to any name.
		if len(list.Data) > 1 && !Named(m.Name).Meets(Named(served.ID)) {
			continue
		}
		id = Named(served.ID, served.Root)
		switch served.OwnedBy {
		case "llamacpp":
			var props struct {
				Path string `json:"model_path"`
			}
			r.get(ctx, r.atRoot("/props"), &props)
			id = append(id, props.Path)
		case "library": // Ollama, where a copy has another name and the same digest
			var tags struct {
				Models []struct{ Name, Digest string }
			}
			r.get(ctx, r.atRoot("/api/tags"), &tags)
			for _, t := range tags.Models {
				if t.Name == served.ID {
					id = append(id, t.Digest)
				}
			}
		}
	}
	return append(id, m.Identity()...)
}

// atRoot is the address of a route that lies beside /v1.
func (r remote) atRoot(route string) string {
	base, _, _ := strings.Cut(r.endpoint, "?")
	return strings.TrimSuffix(base, "/v1") + route
}

// get reads what a server says of itself, if it does so at once.
func (r remote) get(ctx context.Context, url string, into any) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	req.Header = r.header
	resp, err := r.client.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return false
	}
	return json.NewDecoder(io.LimitReader(resp.Body, limit.Reply)).Decode(into) == nil
}
