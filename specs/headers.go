package specs

import (
	"cmp"
	"net/textproto"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/redact"
)

var headerName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

// ownHeaders describe the connection or the body, so a spec cannot set them.
var ownHeaders = []string{"Host", "Content-Length", "Transfer-Encoding", "Content-Encoding", "Accept-Encoding"}

// secretHeader matches the names of headers that carry a credential.
var secretHeader = regexp.MustCompile(`(?i)(^|[-_])(auth|authorization|cookie|secret|password|token|api-?key)$`)

// readHeaders gives a model its headers, with their names in one spelling. Its errors never repeat a value.
func readHeaders(n node, m *Model) {
	// setBy is the field that sets each header.
	setBy := map[string]string{}
	claim := func(at node, name, field string) string {
		name = textproto.CanonicalMIMEHeaderKey(name)
		switch {
		case !headerName.MatchString(name):
			n.get(field).mistake("is not a valid name for a header").
				hint(`write the name alone, in letters, digits and -, such as "X-Team"`)
		case slices.Contains(ownHeaders, name):
			at.mistake("is set by masterwork").hint("remove it")
		case setBy[name] != "" && m.KeyEnv == "":
			at.mistake("is set by %s too", setBy[name]).hint("keep one of them")
		case setBy[name] != "":
			at.mistake("is set by %s too", setBy[name]).
				hint("keep one of them; key_header puts the key in another header")
		}
		setBy[name] = field
		return name
	}

	keyHeader := n.get("key_header")
	if keyHeader.exists() {
		m.KeyHeader = claim(keyHeader, keyHeader.text(), "key_header")
		if m.KeyEnv == "" {
			keyHeader.mistake("has no key to carry").hint("add key_env, with the name of the variable that holds it")
		}
	}
	if m.KeyEnv != "" {
		usual := "Authorization"
		if m.API == "anthropic" {
			usual = "X-Api-Key"
		}
		setBy[cmp.Or(m.KeyHeader, usual)] = "key_env"
	}

	for _, header := range n.get("headers").fields() {
		checkFixedHeader(header)
		m.Headers = withEntry(m.Headers, claim(header, header.name, "headers"), header.text())
	}
	for _, header := range n.get("headers_env").fields() {
		if !variableName.MatchString(header.text()) || redact.Secret(header.text()) {
			header.mistake("is not the name of an environment variable").
				hint("export the header's whole value in a variable, and write that variable's name here")
		}
		m.HeadersEnv = withEntry(m.HeadersEnv, claim(header, header.name, "headers_env"), header.text())
	}
}

func checkFixedHeader(header node) {
	value := header.text()
	asVariable := strings.ToUpper(strings.ReplaceAll(header.name, "-", "_"))
	switch {
	case strings.ContainsFunc(value, unicode.IsControl):
		header.mistake("contains a line break or control character, " +
			"which a header cannot").hint("remove that character")
	case secretHeader.MatchString(header.name), redact.SecretVariable(asVariable, value):
		header.mistake("looks like a key, which does not belong in a spec").
			hint(`export it in a variable, and name that: headers_env: %q: "VARIABLE"`, header.name)
	}
}

func withEntry(entries map[string]string, name, value string) map[string]string {
	if entries == nil {
		entries = map[string]string{}
	}
	entries[name] = value
	return entries
}
