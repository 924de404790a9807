package runlist

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/verdict"
)

// A filter is what the address asks of the list. An empty field keeps every run.
type filter struct {
	Text, Verdict, Spec string
	// Axis keeps the runs that have it, and shows it in place of each one's main axis.
	Axis string
	// Kind is "real", "simulated", or "all" for pilots and a search's development runs too.
	Kind string
}

func readFilter(r *web.Request) filter {
	return filter{
		Text:    r.Param("q"),
		Verdict: r.Param("verdict"),
		Spec:    r.Param("spec"),
		Axis:    r.Param("axis"),
		Kind:    r.Param("kind"),
	}
}

// IsSet reports whether the address asks for anything.
func (f filter) IsSet() bool { return f != filter{} }

func (f filter) drops(run *catalog.Run) bool {
	hasAxis := slices.ContainsFunc(run.Outline.Axes, func(a verdict.Axis) bool { return a.Name == f.Axis })
	keeps := f.keepsKind(run) &&
		(f.Verdict == "" || strings.EqualFold(f.Verdict, string(run.Verdict()))) &&
		(f.Spec == "" || f.Spec == run.Outline.Spec) &&
		(f.Axis == "" || hasAxis) &&
		(f.Text == "" || run.HasWords(f.Text))
	return !keeps
}

func (f filter) keepsKind(run *catalog.Run) bool {
	simulated := stamp.Has(run.Outline.Stamps, stamp.Simulated)
	switch f.Kind {
	case "all":
		return true
	case "real":
		return run.Kind == ledger.Run && !simulated
	case "simulated":
		return run.Kind == ledger.Run && simulated
	}
	// What is playing or waits for a person is of interest, whatever it is for.
	return run.Kind == ledger.Run || run.Playing() || run.AwaitsLabels()
}
