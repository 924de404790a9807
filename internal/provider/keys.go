package provider

import (
	"net/url"
	"strings"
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
func (keys Keys) FromError(s string) string { return keys.strike(s, 4) }

// FromReply strikes them from a text that will be scored. It spares the
// placeholders that local servers take, such as "none", which are words too.
func (keys Keys) FromReply(s string) string { return keys.strike(s, 8) }

func (keys Keys) strike(s string, shortest int) string {
	for _, key := range keys {
		if len(key) >= shortest {
			s = strings.ReplaceAll(s, key, "[key]")
		}
	}
	return s
}
