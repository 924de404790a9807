package hold

import "github.com/masterwork/masterwork/internal/text"

// FreshCases is what a test needs once its results have been seen.
const FreshCases = "fresh cases (fresh seeds, for a scene without cases)"

// A NewGate words the way on from a gate whose lock cannot be used again or replaced.
type NewGate struct {
	Spec     string // its path, or empty if that is not known
	Standing bool
	Pilot    bool // the gate names one, which its old lock still needs
}

// Way lists the steps.
func (g NewGate) Way() string {
	way := "copy the gate to a new file, "
	if g.Pilot {
		way += "give its pilot a new name there, "
	}
	way += "point the spec at it"
	if !g.Standing {
		way += " and at " + FreshCases
	}
	switch {
	case g.Spec != "":
		return way + ", then " + Freeze(g.Spec, g.Pilot)
	case g.Pilot:
		return way + ", play that pilot, and freeze the gate"
	}
	return way + ", and freeze it"
}

// Freeze gives the commands that freeze a spec's gate, with the one that plays its pilot if that is needed.
func Freeze(spec string, needsPilot bool) string {
	freeze := text.Command("freeze", text.Path(spec))
	if needsPilot {
		return text.Command("band", text.Path(spec)) + ", then " + freeze
	}
	return freeze
}

// Amend gives the command with which a person changes the test under a standing gate.
func Amend(spec string) string { return ByPerson("freeze", text.Path(spec)) }

// ByPerson gives a command to which a person adds their name and reason.
func ByPerson(args ...string) string { return text.Command(args...) + " --by NAME --reason TEXT" }
