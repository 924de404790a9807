package runner

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// Another module cannot import an internal package, so each of its types that this package uses has a name here.
type (
	// A Carrier takes orders to workers on other machines, and brings back what they deliver.
	// The error of its Carry is a *[Loss] or the context's own.
	Carrier = cell.Carrier
	// Carried is one delivery.
	Carried = cell.Carried
	// A Loss is a failure of the surroundings and not of the arm, so the cell is played again.
	Loss = chat.Loss
)
