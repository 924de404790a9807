package specs

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/redact"
)

// An HTTP is an agent that is a service, to which each cell is posted.
type HTTP struct {
	Place, URL string
	// Headers go with every request. HeadersEnv names the variable that holds each secret one.
	Headers, HeadersEnv map[string]string
	RequestsPerMinute   float64 // 0 for no limit
	// Body is a JSON object whose strings may hold placeholders, such as {{input}}.
	Body string
	// These are dotted paths in the response. Usage and Events may be empty.
	Reply, Usage, Events string
}

// readHTTP gives an arm its service, and the price of the tokens which that reports.
func readHTTP(arm node, a *Arm) {
	n := arm.get("http")
	if !n.exists() {
		return
	}
	var headers Model
	readHeaders(n, &headers)
	for _, header := range n.get("headers").fields() {
		refusePlaceholder(header)
	}
	a.HTTP = &HTTP{
		Place:             n.place(),
		URL:               readURL(n.get("url")),
		Headers:           headers.Headers,
		HeadersEnv:        headers.HeadersEnv,
		RequestsPerMinute: n.get("requests_per_minute").float(),
		Body:              readBody(n.get("body")),
		Reply:             readPath(n.get("reply")),
		Usage:             readPath(n.get("usage")),
		Events:            readPath(n.get("events")),
	}
	a.Price = readReportedPrice(arm, a.HTTP.Usage != "", "give http the path of its usage")
}

// keyParameter matches a parameter of a query whose name is that of a credential.
var keyParameter = regexp.MustCompile(`(?i)(^|&)([^&=]*(key|token|secret|password|sig|signature|auth)|code)=`)

// readURL never repeats the address in an error, since it may hold a key.
func readURL(n node) string {
	switch u, err := url.Parse(n.text()); {
	case anyPlaceholder.MatchString(n.text()):
		refusePlaceholder(n)
	case err != nil, u.Host == "", u.Scheme != "http" && u.Scheme != "https":
		n.mistake("is not an http or https address").hint(`write one such as "http://127.0.0.1:8000/chat"`)
	case u.User != nil, keyParameter.MatchString(u.RawQuery), redact.Secret(n.text()):
		n.mistake("contains a key, which would be stored with the results").
			hint(`export it in a variable, and send it in a header: headers_env: Authorization: "VARIABLE"`)
	}
	return n.text()
}

var anyPlaceholder = regexp.MustCompile(`\{\{\s*([\w.]+)\s*\}\}`)

func refusePlaceholder(n node) {
	if anyPlaceholder.MatchString(n.text()) {
		n.mistake("contains a placeholder, " +
			"but placeholders are filled in only in the strings of body").hint("move it into body")
	}
}

// bodyPlaceholders says of each whether it stands for a list, and so must be a whole string.
var bodyPlaceholders = map[string]bool{
	"input": false, "system": false, "seed": false, "session": false, "mcp_url": false,
	"history": true, "images": true,
}

// readBody returns the body as JSON, with each placeholder in one spelling.
func readBody(n node) string {
	checkPlaceholders(n)
	data, _ := n.value.MarshalJSON() // the whole file has been marshalled already
	body := anyPlaceholder.ReplaceAllString(string(data), "{{$1}}")
	if !strings.Contains(body, "{{input}}") {
		n.mistake("does not contain {{input}}, so the service would never see the question").
			hint(`write it as {message: "{{input}}"}, with the field that the service reads`)
	}
	return body
}

func checkPlaceholders(n node) {
	for _, child := range slices.Concat(n.fields(), n.items()) {
		if anyPlaceholder.MatchString(child.name) {
			child.mistake("has a placeholder in its name, where none is filled").hint("move it into a value")
		}
		checkPlaceholders(child)
	}
	if !n.is(cue.StringKind) {
		return
	}
	for _, found := range anyPlaceholder.FindAllStringSubmatch(n.text(), -1) {
		switch isList, known := bodyPlaceholders[found[1]]; {
		case !known:
			n.mistake("contains %s, which is not a known placeholder", found[0]).
				hint("write one of {{%s}}; a case's columns go in the scene's ask",
					strings.Join(slices.Sorted(maps.Keys(bodyPlaceholders)), "}}, {{"))
		case isList && found[0] != n.text():
			n.mistake("holds %s among other text, and that is a list", found[0]).hint("make it the whole string")
		}
	}
}

var indexInBrackets = regexp.MustCompile(`\[(\d+)\]`)

// readPath refuses the spellings of JSONPath and jq, which would lead nowhere.
func readPath(n node) string {
	path := n.text()
	dotted := indexInBrackets.ReplaceAllString(strings.TrimPrefix(path, "$."), ".$1")
	dotted = strings.TrimPrefix(dotted, ".")
	if dotted != path {
		n.mistake("is not a dotted path").hint("write %q", dotted)
	}
	return path
}
