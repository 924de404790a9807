package specs

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/text"
)

// An Arm is one version of the agent under test. It has one of Model, Command,
// Recorded and Produce, unless it leaves that to its Ref.
type Arm struct {
	Name, Place string
	Dir         string // where its programs run
	Ref         string
	System      File
	Piece       *Piece

	Model    *Model
	User     string
	Examples File
	Harness  Harness

	Command []string
	Files   []string
	Output  string

	Recorded File
	Produce  []string
	Select   Select
}

// A Select picks one arm's scores from recorded results.
type Select struct {
	Arm, Scorer string
	Columns     map[string]string
}

// A Model is a server to ask, a server to launch, or the simulated stand-in.
type Model struct {
	Place             string
	API               string // "anthropic", or empty for chat completions
	Endpoint          string
	Name              string
	KeyEnv            string
	Params            map[string]json.RawMessage
	Price             *Price
	RequestsPerMinute float64 // 0 for no limit
	Launch            []string
	Dir               string   // where Launch runs
	Care              *float64 // set on the simulated model alone
}

// A Price is in dollars for a million tokens.
type Price struct{ Input, Output, Cached float64 }

// A Piece says where an identity text lies, and how to make it.
type Piece struct {
	File, Corpus, Deployed     File
	Model                      *Model // nil when there is no Corpus
	QuestionSeed, SamplingSeed int
}

func readArms(n node) (arms []Arm) {
	var names []string
	for _, child := range n.named() {
		names = append(names, child.name)
		if arm := readArm(child); arm.Name == Incumbent {
			arms = slices.Insert(arms, 0, arm)
		} else {
			arms = append(arms, arm)
		}
	}
	if !slices.Contains(names, Incumbent) {
		hint := "give that name to the version in use; the others are compared with it"
		if near := text.Closest(Incumbent, names); near != "" {
			hint = fmt.Sprintf("did you mean %q where it says %q?", Incumbent, near)
		}
		n.mistake("has no arm named %s", Incumbent).hint("%s", hint)
	}
	return arms
}

var inputPlaceholder = regexp.MustCompile(`\{\{\s*input\s*\}\}`)

func readArm(n node) Arm {
	a := Arm{
		Name: n.name, Place: n.place(), System: n.get("system").file(),
		Model: readModel(n.get("model")), Examples: n.get("examples").file(), Harness: readHarness(n.get("harness")),
		User:    inputPlaceholder.ReplaceAllString(n.get("user").text(), "{{input}}"),
		Command: n.get("command").argv(), Files: n.get("files").paths(), Output: n.get("output").text(),
		Dir: filepath.Dir(n.src.path), Ref: n.get("ref").text(),
		Recorded: n.get("recorded").file(), Produce: n.get("produce").argv(), Select: readSelect(n.get("select")),
	}
	if a.Ref != "" && len(n.fields()) == 1 {
		return a
	}
	switch n.oneOf("model", "command", "recorded", "produce").name {
	case "model":
		n.without("beside a model", "files", "output", "select")
	case "command":
		n.without("beside a command", "user", "examples", "harness", "select")
	case "recorded":
		n.without("beside recorded", "user", "examples", "harness", "files", "output")
	case "produce":
		n.without("beside produce", "user", "examples", "harness", "output")
		checkProduce(n, strings.Join(a.Produce, " "))
	}
	if user := n.get("user"); user.exists() && !strings.Contains(a.User, "{{input}}") {
		user.mistake("does not hold {{input}}, so the model would never see the question").hint(`write it as "Answer briefly: {{input}}"`)
	}
	if piece := n.get("piece"); piece.exists() {
		n.without("beside a piece, which is the system text", "system")
		a.Piece = readPiece(piece, a.Model)
	}
	return a
}

func readSelect(n node) Select {
	s := Select{Arm: n.get("arm").text(), Scorer: n.get("scorer").text(), Columns: map[string]string{}}
	for _, column := range n.get("columns").fields() {
		s.Columns[column.name] = column.text()
	}
	return s
}

func checkProduce(arm node, words string) {
	if !strings.Contains(words, "{{out}}") {
		arm.get("produce").mistake("does not hold {{out}}").hint("pass it as the file or folder to which the results go")
	}
	if (arm.get("system").exists() || arm.get("piece").exists()) && !strings.Contains(words, "{{system_file}}") {
		arm.get("produce").mistake("does not hold {{system_file}}, so the arm's text would never be used").hint("pass it as the file of the system prompt")
	}
}

func readPiece(n node, armModel *Model) *Piece {
	p := &Piece{
		File: n.get("file").file(), Corpus: n.get("corpus").file(), Deployed: n.get("deployed").file(),
		QuestionSeed: n.get("question_seed").intOr(1), SamplingSeed: n.get("sampling_seed").intOr(1),
	}
	if p.Corpus.Path == "" {
		n.without("without a corpus", "model", "question_seed", "sampling_seed")
		return p
	}
	if p.Model = readModel(n.get("model")); p.Model == nil {
		p.Model = armModel
	}
	if p.Model == nil {
		n.get("model").mistake("is missing, and only a model can hold a ceremony").hint("name the model that writes the piece")
	}
	return p
}

func readModel(n node) *Model {
	if !n.exists() {
		return nil
	}
	m := &Model{
		Place: n.place(), Endpoint: n.get("endpoint").text(), Name: n.get("name").text(), KeyEnv: n.get("key_env").text(),
		RequestsPerMinute: n.get("requests_per_minute").float(),
		Params:            readParams(n.get("params")), Launch: n.get("launch").argv(), Dir: filepath.Dir(n.src.path),
	}
	if price := n.get("price"); price.exists() {
		m.Price = &Price{Input: price.get("input").float(), Output: price.get("output").float()}
		if m.Price.Cached = m.Price.Input; price.get("cached").exists() {
			m.Price.Cached = price.get("cached").float()
		}
	}
	if api := n.get("api").text(); api == "anthropic" {
		m.API = api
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
		if !strings.Contains(strings.Join(m.Launch, " "), "{{port}}") {
			n.get("launch").mistake("does not hold {{port}}").hint(`tell the server where to listen, as in "--port", "{{port}}"`)
		} else if !strings.Contains(m.Endpoint, "{{port}}") {
			n.get("endpoint").mistake("does not hold {{port}}, so it is not the launched server").hint("remove it")
		}
	case m.Endpoint == "":
		n.get("endpoint").mistake("is missing").hint(`add endpoint: "http://127.0.0.1:8080/v1", or launch, or simulated`)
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
		n.mistake("holds a key, which would be stored with the results").hint("put the key in an environment variable, and name that in key_env")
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
			p.mistake("would give every cell the same draw").hint("use the spec's seeds; seed: null sends no seed at all")
		case p.name == "stream" && p.flag(), p.name == "n" && p.intOr(1) != 1:
			p.mistake("is not supported: a cell is one whole reply").hint("remove it")
		}
		params[p.name], _ = p.value.MarshalJSON() // the whole file has been marshalled already
	}
	return params
}
