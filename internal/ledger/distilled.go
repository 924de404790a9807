package ledger

import "slices"

// SeenKey is the entry of a skill's metadata that has the [Inputs] which it was distilled from.
// DraftKey is the one that tells it from another skill of the same inputs.
const (
	SeenKey  = "masterwork-seen"
	DraftKey = "masterwork-draft"
)

// Distillations returns the starts whose inputs distill has shown to a model.
func Distillations(l *Ledger) []*Start {
	return slices.DeleteFunc(slices.Clone(l.Starts), func(s *Start) bool { return s.Kind != Distill })
}

// AddDistilled makes inputs seen under a distillation's name. It adds no entry if earlier ones have them all.
func AddDistilled(l *Ledger, name, note string, inputs Inputs) error {
	var known Inputs
	for _, s := range Distillations(l) {
		known = known.Union(s.Inputs)
	}
	if len(known.Union(inputs)) == len(known) {
		return nil
	}
	return l.Start(Start{Kind: Distill, Run: name, Note: note, Candidates: []string{}, Inputs: inputs})
}
