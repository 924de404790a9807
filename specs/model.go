package specs

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"cuelang.org/go/cue"
)

// A Model is a server to ask, a server to launch, or the simulated stand-in.
type Model struct {
	Place             string
	API               string // "anthropic", or empty for chat completions
	Endpoint          string
	Name              string
	KeyEnv            string
	Params            map[string]json.RawMessage
	Price             *Price
	RequestsPerMinute float64  // 0 for no limit
	FinishReasons     []string // the server's own, for a whole reply
	Launch            []string
	Dir               string   // where Launch runs
	Care              *float64 // set on the simulated model alone

	// Stream has each reply sent as it is written.
	Stream bool

	// These are a launched server's, and mean what they do on an [Arm].
	Files       []string
	Env, RefEnv map[string]string
	// Version is the user's name for all that masterwork cannot see of the model.
	Version string
}

func readModel(n node) *Model { return readModelOf(node{}, n) }

// readModelOf also takes the files and env that stand beside the model, in its arm.
func readModelOf(arm, n node) *Model {
	if !n.exists() {
		return nil
	}
	m := &Model{
		Place:             n.place(),
		Endpoint:          n.get("endpoint").text(),
		Name:              n.get("name").text(),
		KeyEnv:            n.get("key_env").text(),
		RequestsPerMinute: n.get("requests_per_minute").float(),
		Price:             readPrice(n.get("price")),
		Stream:            n.get("stream").flag(),
		Params:            readParams(n.get("params")),
		Launch:            n.get("launch").argv(),
		Dir:               filepath.Dir(n.src.path),
		Version:           n.get("version").text(),
	}
	readLaunched(n, m)
	if arm.exists() {
		readLaunched(arm, m)
	}
	for _, reason := range n.get("finish_reasons").items() {
		m.FinishReasons = append(m.FinishReasons, reason.text())
	}
	if api := n.get("api").text(); api != "openai" {
		m.API = api
	}
	if m.API == "anthropic" {
		if m.Endpoint == "" && len(m.Launch) == 0 && !n.get("simulated").exists() {
			m.Endpoint = "https://api.anthropic.com/v1"
		}
		if system := n.get("params").get("system"); system.exists() {
			system.mistake("is set by masterwork").hint("put the text in a file, and name that in the arm's system")
		}
	}
	switch {
	case n.get("simulated").exists():
		m.Care = new(n.get("simulated").get("care").float())
		n.without("on the simulated model", "api", "endpoint", "key_env", "launch")
		return m
	case len(m.Launch) > 0:
		if m.Endpoint == "" {
			m.Endpoint = "http://127.0.0.1:{{port}}/v1"
		}
		checkLaunch(n, m)
	case m.Endpoint == "":
		n.get("endpoint").mistake("is missing").
			hint(`add endpoint: "http://127.0.0.1:8080/v1", or launch, or simulated`)
		return m
	case m.Name == "":
		n.get("name").mistake("is missing").hint("add the name by which the server knows the model")
	}
	m.Endpoint = checkEndpoint(n.get("endpoint"), m.Endpoint, m.Launch != nil)
	if m.API == "anthropic" {
		m.Endpoint = messagesBase(m.Endpoint)
	}
	return m
}

// messagesBase ends an address in /v1. Anthropic's own clients take it without,
// and its reference shows it with /v1/messages.
func messagesBase(endpoint string) string {
	base, _, _ := strings.Cut(endpoint, "?")
	return strings.TrimSuffix(strings.TrimSuffix(base, "/messages"), "/v1") + "/v1" + endpoint[len(base):]
}

var keyInQuery = regexp.MustCompile(`(?i)(key|token|secret|password|sig)[^&=]*=`)

// checkEndpoint returns the address in one spelling. Its errors never repeat
// the address, which may hold a key.
func checkEndpoint(n node, endpoint string, launched bool) string {
	address := endpoint
	if launched {
		address = strings.ReplaceAll(address, "{{port}}", "1")
	}
	switch u, err := url.Parse(address); {
	case err != nil, u.Host == "", u.Scheme != "http" && u.Scheme != "https":
		n.mistake("is not an http or https address").hint(`write one such as "http://127.0.0.1:8080/v1"`)
	case u.User != nil, keyInQuery.MatchString(u.RawQuery):
		n.mistake("holds a key, which would be stored with the results").
			hint("put the key in an environment variable, and name that in key_env")
	}
	base, query, asks := strings.Cut(endpoint, "?")
	base = strings.TrimSuffix(strings.TrimRight(base, "/"), "/chat/completions")
	if asks {
		return base + "?" + query
	}
	return base
}

func readParams(n node) map[string]json.RawMessage {
	params := map[string]json.RawMessage{}
	for _, p := range n.fields() {
		switch {
		case p.name == "model", p.name == "messages":
			p.mistake("is set by masterwork").hint("remove it; the model's name goes in name")
		case p.name == "seed" && !p.is(cue.NullKind):
			p.mistake("would give every cell the same draw").
				hint("use the spec's seeds; seed: null sends no seed at all")
		case p.name == "stream" && p.flag(), p.name == "n" && p.intOr(1) != 1:
			p.mistake("is not supported: a cell is one whole reply").hint("remove it")
		}
		params[p.name], _ = p.value.MarshalJSON() // the whole file has been marshalled already
	}
	return params
}
