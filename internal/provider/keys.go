package provider

import (
	"net/url"
	"strings"
	"unicode"
)

// Keys are the secrets of a spec's models, to be struck from whatever comes back.
type Keys []string

// KeysOf reads each model's key.
func KeysOf(models []*Model) (keys Keys) {
	for _, m := range models {
		if key := m.key(); key != "" {
			keys = append(keys, key, strings.ReplaceAll(key, "/", `\/`), url.QueryEscape(key))
		}
	}
	return keys
}

// FromError strikes the keys from an error's text. Strike before shortening.
func (keys Keys) FromError(s string) string {
	return keys.strike(s, func(key string) bool { return len(key) >= 4 })
}

// FromReply strikes them from a text that will be scored. It spares the
// placeholders that local servers take, such as "anything", which are words too.
func (keys Keys) FromReply(s string) string {
	return keys.strike(s, func(key string) bool {
		return len(key) >= 16 || len(key) >= 8 && strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLower(r) })
	})
}

func (keys Keys) strike(s string, secret func(string) bool) string {
	for _, key := range keys {
		if secret(key) {
			s = strings.ReplaceAll(s, key, "[key]")
		}
	}
	return s
}
