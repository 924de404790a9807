package provider

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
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
		couldBeWord := !strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLower(r) })
		return len(key) >= 16 || len(key) >= 8 && !couldBeWord
	})
}

// fromTurn strikes them from a whole reply, but for its Thinking, which goes
// nowhere except back to the server that sent it.
func (keys Keys) fromTurn(r chat.Reply) chat.Reply {
	strike := func(s *string) {
		if struck := keys.FromReply(*s); struck != *s {
			*s, r.Leaked = struck, true
		}
	}
	strike(&r.Text)
	for i := range r.Calls {
		c := &r.Calls[i]
		strike(&c.Name)
		strike(&c.Arguments)
		// Escapes can hide a key from us, but not from the tool that decodes them.
		if plain := seal.Canonical([]byte(c.Arguments)); keys.FromReply(plain) != plain {
			c.Arguments = plain
			strike(&c.Arguments)
		}
		if keys.FromReply(c.ID) != c.ID {
			c.ID = "" // it gets a new one
		}
	}
	r.Reasoning, r.Served = keys.FromReply(r.Reasoning), keys.FromReply(r.Served)
	return r
}

func (keys Keys) strike(s string, secret func(string) bool) string {
	for _, key := range keys {
		if secret(key) {
			s = strings.ReplaceAll(s, key, "[key]")
		}
	}
	return s
}
