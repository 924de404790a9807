package decide

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

// A warning goes into the ledger, which is committed. So a secret is struck first: a part of one has lost its shape.
// Whatever a warning quotes of a cell must also be known to report.WithoutQuotes.

// quoted is both ends of a reply.
func quoted(play cell.Play) string { return text.Excerpt(redact.Text(play.Text)) }

// explained says after a colon what a check read in a reply, if it can say so without quoting a part of a secret.
func explained(s *scene.Scene, axis string, play cell.Play) string {
	holdsSecret := func(e cell.Event) bool { return redact.Secret(e.Content) }
	explanation := s.Explain(axis, play)
	if explanation == "" || redact.Secret(play.Text) || slices.ContainsFunc(play.Events, holdsSecret) {
		return ""
	}
	return ": " + redact.Text(explanation)
}
