package provider

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// Keys are the secrets of a spec's models, to be struck from whatever comes back.
type Keys []string

// KeysOf reads each model's key, and the values of its headers_env.
func KeysOf(models []*Model) (keys Keys) {
	add := func(key string) {
		if key != "" {
			keys = append(keys, key, strings.ReplaceAll(key, "/", `\/`), url.QueryEscape(key))
		}
	}
	for _, m := range models {
		add(secret(m.KeyEnv))
		for _, variable := range slices.Sorted(maps.Values(m.HeadersEnv)) {
			for _, key := range secretsInHeader(secret(variable)) {
				add(key)
			}
		}
	}
	return keys
}

// secretsInHeader gives a header's value, and the tokens in it.
// A server may repeat one without what stands around it, as in "Bearer TOKEN" or "session=TOKEN; path=/".
func secretsInHeader(value string) []string {
	secrets := []string{value}
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(` =;,"`, r) })
	for i, word := range words {
		followsScheme := i == 1 && slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(words[0]))
		if word != value && (followsScheme || len(word) >= longKey) {
			secrets = append(secrets, word)
		}
	}
	return secrets
}

// longKey is the length from which a key cannot be a word.
const longKey = 16

// FromError strikes the keys from an error's text. Strike before shortening.
func (keys Keys) FromError(s string) string {
	isSecret := func(key string) bool { return len(key) >= 4 }
	s = keys.strike(s, isSecret)
	// The error may be a whole JSON body, in which an escape hides a key.
	if plain := unescaped(s); keys.strike(plain, isSecret) != plain {
		return keys.strike(plain, isSecret)
	}
	return s
}

// InJSON reports whether JSON holds a key that would be struck from a reply, however that is escaped.
func (keys Keys) InJSON(s string) bool {
	plain := unescaped(s)
	return keys.FromReply(s) != s || keys.FromReply(plain) != plain
}

var escape = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|["\\/])`)

// unescaped undoes the escapes of JSON's strings that can stand for a character of a key.
func unescaped(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	return escape.ReplaceAllStringFunc(s, func(escaped string) (plain string) {
		_ = json.Unmarshal([]byte(`"`+escaped+`"`), &plain) // the pattern matches only valid escapes
		return plain
	})
}

// FromReply strikes them from a text that will be scored. It spares the
// placeholders that local servers take, such as "anything", which are words too.
func (keys Keys) FromReply(s string) string { return keys.strike(s, isNoWord) }

func isNoWord(key string) bool {
	couldBeWord := !strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLower(r) })
	return len(key) >= longKey || len(key) >= 8 && !couldBeWord
}

// inReplies are the keys that are struck from a reply.
func (keys Keys) inReplies() Keys {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !isNoWord(key) })
}

// fromTurn strikes them from a whole reply, but for its Thinking and its calls' Extra.
// Those must go back to the server unchanged, and are never stored.
func (keys Keys) fromTurn(r chat.Reply) chat.Reply {
	strike := func(s *string) {
		if struck := keys.FromReply(*s); struck != *s {
			*s, r.Leaked = struck, true
		}
	}
	strike(&r.Text)
	r.Refusal = keys.FromReply(r.Refusal)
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

// Struck stands where a key was.
const Struck = "[key]"

func (keys Keys) strike(s string, secret func(string) bool) string {
	for _, key := range keys {
		if secret(key) {
			s = strings.ReplaceAll(s, key, Struck)
		}
	}
	return s
}
