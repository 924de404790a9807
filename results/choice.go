package results

// A Choice is how a gate's choose ranks the candidates. [Record.Chosen] is the first of them that is accepted.
type Choice struct {
	// By is the gate's own word: lowest, highest or first_of.
	By string `json:"by"`
	// Axis is empty under first_of. Units counts those that every contender played and has a score for.
	Axis  string `json:"axis,omitempty"`
	Units int    `json:"units,omitempty"`
	// Contenders are the candidates that are accepted, or that wait only for a signature, the preferred one first.
	Contenders []Contender `json:"contenders"`
	// Unplayed are the candidates of first_of whose turn never came. They spend no attempt.
	Unplayed []string `json:"unplayed,omitempty"`
}

// A Contender is a candidate that may be chosen.
type Contender struct {
	Arm string `json:"arm"`
	// Value is its mean on the choice's axis, over the choice's units. It is nil if it has no score there.
	Value *float64 `json:"value,omitempty"`
	// Unresolved are the candidates that were left UNRESOLVED, and would be preferred to it.
	Unresolved []string `json:"unresolved,omitempty"`
}
