package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

// Seals checks the pieces that exist. One that is due is checked after its ceremony.
func (c *Check) Seals() error {
	t := &c.terms
	if due := Due(t.Plan); len(due) > 0 && t.Final != nil {
		return hold.Because(verdict.HeldAtSeal, "this run ended %s, but the piece that it measured, %s, is gone",
			t.Final.Record.Verdict, text.Path(due[0].Path)).
			Next("restore it from git, or try to make the same text again: " +
				text.Command("ceremony", text.Path(t.Plan.Spec.Path)))
	}
	sealed, err := t.WithSeals(c.ledger)
	c.terms = *sealed
	return err
}

// WithSeals returns the terms with every piece that now exists. Beside an error they have those that came before it.
func (t *Terms) WithSeals(l *ledger.Ledger) (*Terms, error) {
	sealed := *t
	var err error
	sealed.Plan, sealed.Pieces, err = Sealed(t.Plan, l)
	return &sealed, err
}

// Due returns the pieces that a ceremony has yet to make. One that several arms share is there once.
func Due(p *plan.Plan) (due []*ceremony.Piece) {
	for _, a := range p.Arms {
		if a.Piece == nil || !a.Piece.Due() {
			continue
		}
		isShared := slices.ContainsFunc(due, func(other *ceremony.Piece) bool { return other.Path == a.Piece.Path })
		if !isShared {
			due = append(due, a.Piece)
		}
	}
	return due
}

// Sealed checks every piece that is not still due. It returns the plan whose arms
// have their pieces' bare texts, and those pieces by the name of their arm.
func Sealed(p *plan.Plan, l *ledger.Ledger) (*plan.Plan, map[string]seal.Piece, error) {
	sealed := withArms(p, slices.Clone(p.Arms))
	pieces := map[string]seal.Piece{}
	for n, a := range p.Arms {
		if a.Piece == nil || a.Piece.Due() {
			continue
		}
		piece, err := a.Piece.Check()
		if err == nil && a.Piece.Corpus != nil {
			err = SameAsBefore(l, piece, text.Path(a.Piece.Path)+" holds")
		}
		if err != nil {
			return sealed, pieces, err
		}
		sealed.Arms[n] = a.WithSystem(piece.Text)
		pieces[a.Name] = piece
	}
	return sealed, pieces, nil
}

// SameAsBefore holds a second text under one recipe. An arm is known by its
// recipe, so that would be a fresh roll passing as the same candidate.
// subject opens the reason, as in "piece.md holds".
func SameAsBefore(l *ledger.Ledger, piece seal.Piece, subject string) error {
	earlier := l.PieceOf(piece.Recipe())
	if earlier == nil || earlier.Pieces[piece.Recipe()] == seal.Hash(piece.Text) {
		return nil
	}
	return hold.Because(verdict.HeldAtSeal, "%s a different text from the piece of the same recipe that played in %s",
		subject, earlier.Run).
		Next("restore the earlier piece from git; " +
			"or change sampling_seed and name a new file, which makes this a new arm\n" +
			"under a gate, that spends another attempt; with none left, it needs a new gate on fresh cases")
}
