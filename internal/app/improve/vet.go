package improve

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

const longestProposal = 64 << 10

// invisible are tags, and the marks that reorder what is shown.
var invisible = regexp.MustCompile(`[\x{E0000}-\x{E007F}\x{202A}-\x{202E}\x{2066}-\x{2069}]`)

func (t *terms) holdsSecret(words string) bool {
	return redact.Secret(words) || t.pool.Keys.FromReply(words) != words
}

// parse reads the first JSON object in an answer. Where only the system text may
// change, an answer with no field in it is that text.
func parse(answer string, surface []string) (fields map[string]json.RawMessage) {
	if start := strings.Index(answer, "{"); start >= 0 {
		err := json.NewDecoder(strings.NewReader(answer[start:])).Decode(&fields)
		has := func(name string) bool { return fields[name] != nil }
		// An object in the middle of a text may only be an example in a system text.
		if err == nil && (start == 0 || has(why) || slices.ContainsFunc(surface, has)) {
			return fields
		}
	}
	attempted := strings.HasPrefix(answer, "{") || strings.HasPrefix(answer, "```") ||
		strings.Contains(answer, `"system"`)
	if attempted || answer == "" || !slices.Equal(surface, []string{"system"}) {
		return nil
	}
	return map[string]json.RawMessage{"system": json.RawMessage(spelt(answer))}
}

// vet fills in a proposal from the proposer's reply, or says why it is dropped.
// Nothing of a reply is ever used but as the value of a field of the surface.
func (s *search) vet(p *ledger.Proposal, parent *entrant, reply chat.Reply) (dropped string) {
	fields := parse(strings.TrimSpace(reply.Text), s.spec.Improve.Surface)
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if words, ok := textOf(fields[name]); ok {
			texts = append(texts, words)
		}
		texts = append(texts, name)
	}
	switch {
	case reply.Leaked, s.holdsSecret(reply.Text), slices.ContainsFunc(texts, s.holdsSecret):
		return "it holds a secret"
	case reply.Finish == chat.CutOff:
		return "it was cut off by the proposer's token limit"
	case len(reply.Text) > longestProposal:
		return "it is longer than 64 KiB"
	case fields == nil:
		return "it is not one JSON object"
	case slices.ContainsFunc(texts, invisible.MatchString):
		return "it holds characters that a reviewer could not see"
	case slices.ContainsFunc(texts, seal.HasHeader):
		return "it holds a piece's header"
	}
	reason, _ := textOf(fields[why]) // it need not say
	delete(fields, why)
	p.Why = text.Head(reason, 400)
	p.Changes = map[string]json.RawMessage{}
	maps.Copy(p.Changes, parent.proposal.Changes)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(s.spec.Improve.Surface, name) {
			return fmt.Sprintf("%q is outside the surface", text.Head(name, 40))
		}
		p.Changes[name] = fields[name]
	}
	if _, err := s.spec.Arms[0].Revised(p.Changes); err != nil {
		return err.Error()
	}
	var written []string
	for _, name := range s.spec.Improve.Surface {
		if words, ok := textOf(p.Changes[name]); ok {
			written = append(written, words)
		}
	}
	if copied := copies(strings.Join(written, "\n"), s.dev.Arms[0].System, s.dev.Scenes); copied != "" {
		return "it copies out " + copied
	}
	return s.novel(p)
}

// novel gives a proposal its hash.
func (s *search) novel(p *ledger.Proposal) (dropped string) {
	var err error
	_, p.Arm, err = s.revise(p)
	if err != nil {
		cause := fault.FirstLine(err)
		return "it gives no usable arm: " + text.Tail(cause, 80)
	}
	if i := slices.IndexFunc(s.entrants, func(e *entrant) bool { return e.proposal.Arm == p.Arm }); i >= 0 {
		return "it is the same as " + s.entrants[i].Name
	}
	return ""
}
