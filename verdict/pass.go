package verdict

// A Pass makes one value of all the seeds of a case: the chance that All of so many tries pass (pass^k),
// or that Any of so many does (pass@k). At most one is set. The zero Pass is the plain mean.
type Pass struct {
	All int `json:"all,omitempty"`
	Any int `json:"any,omitempty"`
}

// Tries is the k of pass^k or pass@k, or 0 for the plain mean.
func (p Pass) Tries() int { return p.All + p.Any }

// Of is the value of a case that passed on so many of its seeds, which must be at least [Pass.Tries].
// It is unbiased, which the share of passes to the power k is not.
func (p Pass) Of(passes, seeds int) float64 {
	if p.Any > 0 {
		return 1 - allAmong(seeds-passes, seeds, p.Any)
	}
	return allAmong(passes, seeds, p.All)
}

// allAmong is the chance that k seeds, drawn without replacement, all lie among some of them.
func allAmong(some, seeds, k int) float64 {
	if some < k {
		return 0
	}
	chance := 1.0
	for drawn := range k {
		chance *= float64(some-drawn) / float64(seeds-drawn)
	}
	return chance
}
