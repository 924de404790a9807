package proposer

import (
	"regexp"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/seal"
)

const longestReply = 64 << 10

// invisible are tags, and the marks that reorder what is shown.
var invisible = regexp.MustCompile(`[\x{E0000}-\x{E007F}\x{202A}-\x{202E}\x{2066}-\x{2069}]`)

// HoldsSecret reports whether a text has a key of the spec, or what looks like any other.
func (p Proposer) HoldsSecret(words string) bool {
	return redact.Secret(words) || p.Pool.Keys.FromReply(words) != words
}

// Unreadable says why a reply cannot be read as a whole answer, or returns "".
func Unreadable(reply chat.Reply) string {
	switch {
	case reply.Finish == chat.CutOff:
		return "it was cut off by the proposer's token limit"
	case len(reply.Text) > longestReply:
		return "it is longer than 64 KiB"
	}
	return ""
}

// Unfit says why some texts that the proposer wrote may not be given to an arm, or returns "".
func Unfit(texts []string) string {
	switch {
	case slices.ContainsFunc(texts, invisible.MatchString):
		return "it holds characters that a reviewer could not see"
	case slices.ContainsFunc(texts, seal.HasHeader):
		return "it holds a piece's header"
	}
	return ""
}
