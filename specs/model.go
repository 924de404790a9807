package specs

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// A Model is a server to ask, a server to launch, or the simulated stand-in.
type Model struct {
	Place             string
	API               string // "responses", "anthropic", or empty for chat completions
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
	// Headers go with every request. HeadersEnv names the variable that holds each secret one.
	Headers, HeadersEnv map[string]string
	// KeyHeader is where the key goes, if that is not where the API has it.
	KeyHeader string

	// Through is set on the model of a command's proxy. Such a model may lack a name, and may have Prices.
	Through bool
	// AnyAPI is set on one that names no api, so that each request goes on in the dialect that it came in.
	AnyAPI bool
	// Prices are by the name of the model that a command asks for. They stand in place of Price.
	Prices map[string]Price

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
		Stream:            n.get("stream").flag(),
		Params:            readParams(n.get("params")),
		Launch:            n.get("launch").argv(),
		Dir:               filepath.Dir(n.src.path),
		Version:           n.get("version").text(),
		Through:           n.name == "through",
	}
	m.AnyAPI = m.Through && !n.get("api").exists()
	readModelPrice(n, m)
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
	if m.API == "anthropic" && m.Endpoint == "" && len(m.Launch) == 0 && !n.get("simulated").exists() {
		m.Endpoint = "https://api.anthropic.com/v1"
	}
	checkParamsOfAPI(n.get("params"), m.API)
	readHeaders(n, m)
	switch {
	case n.get("simulated").exists():
		m.Care = new(n.get("simulated").get("care").float())
		n.without("on the simulated model",
			"api", "endpoint", "key_env", "launch", "stream", "headers", "headers_env", "key_header")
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
	case m.Name == "" && !m.Through:
		n.get("name").mistake("is missing").hint("add the name by which the server knows the model")
	}
	m.Endpoint = checkEndpoint(n.get("endpoint"), m.Endpoint, m.Launch != nil)
	m.Endpoint = baseOfAPI(m.Endpoint, m.API)
	return m
}

// baseOfAPI takes the route off an address that was pasted whole. For Anthropic it ends the address in /v1,
// which that vendor's own clients leave out.
func baseOfAPI(endpoint, api string) string {
	base, _, _ := strings.Cut(endpoint, "?")
	query := endpoint[len(base):]
	switch api {
	case "anthropic":
		base = strings.TrimSuffix(strings.TrimSuffix(base, "/messages"), "/v1") + "/v1"
	case "responses":
		base = strings.TrimSuffix(base, "/responses")
	}
	return base + query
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
		n.mistake("contains a key, which would be stored with the results").
			hint("put the key in an environment variable, and give that variable's name in key_env")
	}
	base, query, asks := strings.Cut(endpoint, "?")
	base = strings.TrimSuffix(strings.TrimRight(base, "/"), "/chat/completions")
	if asks {
		return base + "?" + query
	}
	return base
}
