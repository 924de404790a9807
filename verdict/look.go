package verdict

// Futile reports whether a look may give up on a rule: it asks for a gain, half
// of the looks are past, and none is measured. estimate is the [Decision]'s.
func (r Rule) Futile(estimate float64, look, looks int) bool {
	return (r.Test == Beats || r.Test == BeatsBy) && 2*look >= looks && r.sign()*estimate <= 0
}
