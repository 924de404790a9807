package cast

import (
	"context"
	"errors"
	"fmt"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

// Due returns the pieces that a ceremony has yet to make.
func (c *Cast) Due() (due []*ceremony.Piece) {
	for _, a := range c.plan.Arms {
		if piece := a.Piece; piece != nil && piece.Due() {
			due = append(due, piece)
		}
	}
	return due
}

// CheckSeals checks every piece that is not still due, and gives its arm the bare text.
func (c *Cast) CheckSeals() error {
	for _, a := range c.plan.Arms {
		piece := a.Piece
		if piece == nil || piece.Due() {
			continue
		}
		sealed, err := piece.Check()
		if err == nil && piece.Corpus != nil {
			err = c.sameAsBefore(sealed, text.Path(piece.Path)+" holds")
		}
		if err != nil {
			return err
		}
		a.System, c.Pieces[a.Name] = sealed.Text, sealed
	}
	return nil
}

// sameAsBefore holds a second text under one recipe. The arm is known by its
// recipe, so that would be a fresh roll passing as the same candidate.
func (c *Cast) sameAsBefore(piece seal.Piece, subject string) error {
	earlier := c.ledger.PieceOf(piece.Recipe())
	if earlier == nil || earlier.Pieces[piece.Recipe()] == seal.Hash(piece.Text) {
		return nil
	}
	return &verdict.Hold{
		Verdict: verdict.HeldAtSeal,
		Reason:  fmt.Sprintf("%s another text than the piece of the same recipe that played in %s", subject, earlier.Run),
		Next:    "restore the earlier piece from git; or change sampling_seed and name a new file, which makes this a new candidate",
	}
}

// HoldCeremonies makes each piece that is due, then checks every seal.
func (c *Cast) HoldCeremonies(ctx context.Context) error {
	for _, a := range c.plan.Arms {
		if piece := a.Piece; piece != nil && piece.Due() {
			if err := c.holdCeremony(ctx, a, piece); err != nil {
				return err
			}
		}
	}
	return c.CheckSeals()
}

func (c *Cast) holdCeremony(ctx context.Context, a *arm.Arm, piece *ceremony.Piece) error {
	if err := piece.Model.Ready(); err != nil {
		return err
	}
	var made ceremony.Result
	model, err := c.pool.Open(ctx, piece.Model)
	if err == nil {
		c.say(fmt.Sprintf("holding the ceremony for %s: %s, %s", a.Name, text.Count(len(piece.Corpus.Tales), "tale"), text.Count(ceremony.Turns(piece.Corpus), "call")))
		made, err = ceremony.Hold(ctx, model, piece.Corpus, piece.Recipe, c.plan.Spec.Timeout)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		h := &verdict.Hold{Verdict: verdict.HeldAtSeal, Reason: fmt.Sprintf("the ceremony for %s sealed nothing: %v", a.Name, err), Next: "run the same command again"}
		if loss, ok := errors.AsType[*chat.Loss](err); ok && loss.Way != "" {
			h.Next = loss.Way + ", then " + h.Next
		}
		return h
	}
	if err := c.sameAsBefore(made.Piece, "the ceremony for "+a.Name+" gave"); err != nil {
		return err
	}
	if err := errors.Join(c.plan.MakeRuns(), piece.Save(made)); err != nil {
		return err
	}
	c.say(fmt.Sprintf("sealed %s, which calls itself %s", text.Path(piece.Path), made.Piece.Name))
	if n := len(made.Dropped); n > 0 {
		c.say(fmt.Sprintf("the piece seems to have dropped %d of the model's %d answers, such as %q; read it beside its transcript, and try another sampling_seed or a larger model",
			n, len(piece.Corpus.Tales), text.Head(made.Dropped[0], 80)))
	}
	return nil
}
