package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// An Identity is all by which a model is known. Two that share a trait are the same model.
type Identity []trait

// A trait is a name, a file or a digest.
type trait struct {
	key   string // what is compared
	words string // what a person is told
	// doubtful is set if the model may not have it. Two such traits show nothing.
	doubtful bool
}

func (t trait) matches(other trait) bool {
	return t.key != "" && t.key == other.key && (!t.doubtful || !other.doubtful)
}

// inDoubt is a copy with every trait doubtful.
func (id Identity) inDoubt() Identity {
	doubted := slices.Clone(id)
	for i := range doubted {
		doubted[i].doubtful = true
	}
	return doubted
}

// Likeness says what a judge with this identity shares with an arm's model. It is empty if they share nothing.
func (id Identity) Likeness(arm string, ofArm Identity) string {
	for _, ours := range id {
		for _, theirs := range ofArm {
			if ours.matches(theirs) {
				return fmt.Sprintf("the judge's %s matches the %s of the arm %s", ours.words, theirs.words, arm)
			}
		}
	}
	return ""
}

// trimmings are a host, as promptfoo writes it before a name, and an ending that tells no model from another.
var trimmings = regexp.MustCompile(`^(openai|azure\w*|anthropic|ollama|openrouter|google|vertex|bedrock|mistral` +
	`|groq|togetherai|xai|deepseek|localai|litellm):((chat|messages|completion|responses):)?` +
	`|(\.gguf|[:-]latest|:free|[-@]\d{4}-?\d\d-?\d\d)$`)

// Named spells these names of models so that neither host nor date tells them apart.
func Named(names ...string) (plain []string) {
	for _, name := range names {
		plain = append(plain, bareName(name))
	}
	return plain
}

func bareName(name string) string {
	return trimmings.ReplaceAllString(strings.ToLower(lastOfPath(name)), "")
}

// lastOfPath leaves out a server's folders, which a record should not publish.
func lastOfPath(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func nameTrait(kind, name string) trait {
	return trait{key: bareName(name), words: kind + " " + text.Excerpt(lastOfPath(name))}
}

// Identity is what can be told of a model without asking its server.
func (m *Model) Identity() Identity {
	switch {
	case m.Simulated():
		return Identity{{key: m.Hash, words: "simulated model"}}
	case m.server == nil:
		return Identity{{key: m.Endpoint + " " + m.Name, words: "endpoint and name " + text.Excerpt(m.Name)}}
	}
	id := Identity{{key: m.started, words: "launch"}}
	for _, file := range m.server.Large() {
		id = append(id, trait{key: file.Hash, words: "launched file " + text.Excerpt(lastOfPath(file.Path))})
	}
	for i, word := range m.Launch[1:] {
		if slices.Contains([]string{"-hf", "--hf-repo", "serve"}, m.Launch[i]) && strings.Contains(word, "/") {
			id = append(id, nameTrait("launched model", word))
		}
	}
	return id
}

// A Listing is what a model's spec and its server say that it is.
type Listing struct {
	// Known holds whatever the model's replies say.
	Known Identity
	// Guess is set if the server lists one model, and not the one asked for. It has both, since the server
	// may answer with its one model to any name, or be a gateway that lists less than it serves.
	Guess Identity

	asked string // the name in the requests
}

// Answering is the model's identity once it has replied under these names.
// The guess counts if they name nothing, and falls if they give a name of their own.
func (l Listing) Answering(names ...string) Identity {
	var named Identity
	onlyEchoes := true
	for _, name := range names {
		// Every simulated model has the same name, which shows nothing.
		if name != "" && name != SimulatedName {
			named = append(named, nameTrait("name in replies", name))
			onlyEchoes = onlyEchoes && name == l.asked
		}
	}
	if named == nil {
		return l.Possible()
	}
	if onlyEchoes {
		// A gateway repeats the name that it was asked for, and so does a server that ignores it.
		return slices.Concat(named, l.Known, l.Guess.inDoubt())
	}
	return slices.Concat(named, l.Known)
}

// Possible is all that the model may be.
func (l Listing) Possible() Identity { return slices.Concat(l.Known, l.Guess) }

// Unlisted is the listing of a model whose server is not asked.
func Unlisted(m *Model) Listing { return Listing{Known: m.Identity()} }

// A listed is a model at /v1/models.
type listed struct {
	ID, Root string
	OwnedBy  string `json:"owned_by"`
}

// ignoresNames reports whether the server is llama.cpp, llama-cpp-python or SGLang.
// With one model they answer to any name, and their replies may repeat that name.
func (l listed) ignoresNames() bool {
	return slices.Contains([]string{"llamacpp", "me", "sglang"}, l.OwnedBy)
}

// Identify adds what the model's server says that it serves. It makes no model
// call, and launches nothing.
func (p *Pool) Identify(ctx context.Context, m *Model) Listing {
	if m.Simulated() || m.server != nil {
		return Unlisted(m)
	}
	r := newRemote(m, m.Endpoint, p, nil)
	var list struct{ Data []listed }
	r.get(ctx, address(r.endpoint, "/models"), &list)
	isAskedFor := func(l listed) bool { return bareName(l.ID) == bareName(m.Name) }
	name := Identity{nameTrait("name", m.Name)}
	if len(list.Data) == 1 && !isAskedFor(list.Data[0]) {
		only := list.Data[0]
		id := p.describe(ctx, r, only)
		if only.ignoresNames() {
			return Listing{Known: append(id, m.Identity()...)}
		}
		// The name is in doubt, since two servers of one model each may both be asked for "default".
		known := slices.Concat(m.Identity(), name.inDoubt())
		return Listing{Known: known, Guess: slices.Concat(id, name), asked: m.Name}
	}
	id := slices.Concat(m.Identity(), name)
	for _, l := range list.Data {
		if isAskedFor(l) {
			id = append(id, p.describe(ctx, r, l)...)
		}
	}
	return Listing{Known: id}
}

// describe adds the weights of a listed model, if its server tells them.
func (p *Pool) describe(ctx context.Context, r remote, l listed) (id Identity) {
	switch l.OwnedBy {
	case "llamacpp":
		var props struct {
			Path string `json:"model_path"`
		}
		r.get(ctx, r.atRoot("/props"), &props)
		// The whole path is compared, since many files are called model.gguf.
		file := p.Keys.FromReply(props.Path)
		id = append(id, trait{key: file, words: "file of weights " + text.Excerpt(lastOfPath(file))})
	case "library": // Ollama, where a copy has another name and the same digest
		var tags struct {
			Models []struct{ Name, Digest string }
		}
		r.get(ctx, r.atRoot("/api/tags"), &tags)
		for _, t := range tags.Models {
			if t.Name == l.ID {
				digest := p.Keys.FromReply(t.Digest)
				id = append(id, trait{key: digest, words: "digest " + text.Excerpt(digest[:min(len(digest), 12)])})
			}
		}
	}
	return append(id,
		nameTrait("listed model", p.Keys.FromReply(l.ID)),
		nameTrait("listed root", p.Keys.FromReply(l.Root)))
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
