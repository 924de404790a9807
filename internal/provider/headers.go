package provider

import (
	"cmp"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/seal"
)

// secret reads a key or a header's value. It is empty if no variable is named.
func secret(variable string) string {
	if variable == "" {
		return ""
	}
	return strings.TrimSpace(os.Getenv(variable))
}

// headers are those that every request to the model has.
func (m *Model) headers() http.Header {
	facts := m.Dialect().Facts()
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"masterwork"}}
	for name, value := range facts.Headers {
		header.Set(name, value)
	}
	for name, value := range m.Headers {
		header.Set(name, value)
	}
	for name, variable := range m.HeadersEnv {
		header.Set(name, secret(variable))
	}
	keyHeader := cmp.Or(m.KeyHeader, facts.KeyHeader)
	key := secret(m.KeyEnv)
	if key == "" {
		return header
	}
	if strings.EqualFold(keyHeader, "Authorization") {
		key = "Bearer " + key
	}
	header.Set(keyHeader, key)
	return header
}

// headersHash covers the fixed headers, and which variable feeds each of the others. A header may choose the model.
func (m *Model) headersHash() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(m.Headers)) {
		parts = append(parts, name, "value", m.Headers[name])
	}
	for _, name := range slices.Sorted(maps.Keys(m.HeadersEnv)) {
		parts = append(parts, name, "variable", m.HeadersEnv[name])
	}
	return seal.Hash(parts...)
}

// secretsReady says which of the variables that the model names cannot be used.
func (m *Model) secretsReady() error {
	if m.KeyEnv != "" {
		if err := checkSecret(m.Place+".key_env", m.KeyEnv, "key_env if the server needs no key"); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.HeadersEnv)) {
		if err := checkSecret(m.Place+".headers_env", m.HeadersEnv[name], "the header "+name); err != nil {
			return err
		}
	}
	return nil
}

func checkSecret(place, variable, removable string) error {
	switch value := secret(variable); {
	case value == "":
		if variable != strings.ToUpper(variable) && len(variable) > 20 {
			variable = "that it names" // it may be a key pasted in by mistake
		}
		return fault.At(place, "the variable %s is not set", variable).Hint("export it, or remove %s", removable)
	case strings.ContainsFunc(value, unicode.IsControl):
		return fault.At(place, "the variable %s contains a line break or control character", variable).
			Hint("set it to the key alone")
	}
	return nil
}
