package improve

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
)

// parse reads the first JSON object in an answer. Where the whole surface is one text
// in a file, an answer with no field in it is that text.
func parse(answer string, surface []string) (fields map[string]json.RawMessage) {
	if start := strings.Index(answer, "{"); start >= 0 {
		err := json.NewDecoder(strings.NewReader(answer[start:])).Decode(&fields)
		has := func(name string) bool { return fields[name] != nil }
		// An object in the middle of a text may only be an example in such a text.
		if err == nil && (start == 0 || has(why) || slices.ContainsFunc(surface, has)) {
			return fields
		}
	}
	if len(surface) != 1 || !InFile(surface[0]) {
		return nil
	}
	attempted := strings.HasPrefix(answer, "{") || strings.HasPrefix(answer, "```") ||
		strings.Contains(answer, strconv.Quote(surface[0]))
	if attempted || answer == "" {
		return nil
	}
	return map[string]json.RawMessage{surface[0]: json.RawMessage(proposer.Spelt(answer))}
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
	case reply.Leaked, s.proposer.HoldsSecret(reply.Text), slices.ContainsFunc(texts, s.proposer.HoldsSecret):
		return "it holds a secret"
	case proposer.Unreadable(reply) != "":
		return proposer.Unreadable(reply)
	case fields == nil:
		return "it is not one JSON object"
	case proposer.Unfit(texts) != "":
		return proposer.Unfit(texts)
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
	before := []string{s.dev.Arms[0].System}
	for _, name := range slices.Sorted(maps.Keys(s.texts)) {
		before = text.AppendNew(before, s.texts[name])
	}
	copied := proposer.Copies(strings.Join(written, "\n"), strings.Join(before, "\n"), s.dev.Scenes)
	if copied != "" {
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
