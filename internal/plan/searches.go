package plan

// Searches reports whether a plan's spec is one for improve. One that names only a proposer is for distill.
func Searches(p *Plan) bool { return p.Spec.Improve != nil && len(p.Spec.Improve.Surface) > 0 }
