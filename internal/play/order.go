package play

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
)

// SameCheckout is the way out of most of a worker's refusals.
const SameCheckout = "give every worker the same checkout and the same masterwork as this machine, or stop it"

// An Order asks a worker for one cell. It names things by their hashes, so it holds no case and no key.
type Order struct {
	Build  string   `json:"build"`
	Spec   string   `json:"spec"`   // from the workshop
	Driver string   `json:"driver"` // new with each process
	Key    cell.Key `json:"cell"`
	Arm    string   `json:"arm"`
	Task   string   `json:"task"`
	// Piece is the arm's text if a ceremony made it, which may have been after the worker's checkout.
	Piece   string        `json:"piece,omitempty"`
	Timeout time.Duration `json:"timeout"`
	// Left is what the budget has room for. It stops a cell that would go on calling.
	Left chat.Usage `json:"left,omitzero"`
}

// A Delivery is a worker's answer. If it has no play, it has one of the last four fields.
type Delivery struct {
	Play    cell.Play    `json:"play"`
	Scores  []cell.Score `json:"scores"`
	Changes []byte       `json:"changes,omitempty"`

	Loss   *chat.Loss  `json:"loss,omitempty"`
	Edited proc.Edited `json:"edited,omitempty"`
	Fault  string      `json:"fault,omitempty"`
	// Shortfall says that the order's Left ended the cell.
	Shortfall *budget.Shortfall `json:"shortfall,omitempty"`
}

// Refusal is the delivery of a worker that cannot play an order as it was meant.
func Refusal(key cell.Key, cause, way string) Delivery {
	return Delivery{
		Play: cell.Play{Key: key, Status: cell.Lost, Reason: cause},
		Loss: &chat.Loss{Cause: cause, Way: way, Fatal: true, Misnamed: true},
	}
}

// pricedHash adds what a worker must agree on beside an arm's identity:
// the price, which gives its cost, and the commit from which its unlisted files come.
func pricedHash(a *arm.Arm) string {
	hash := a.Hash
	if a.Pinned() != "" {
		hash = seal.Hash(hash, a.Pinned())
	}
	rates := a.Rates()
	if rates.Flat != nil {
		return withPrice(hash, *rates.Flat)
	}
	for _, name := range slices.Sorted(maps.Keys(rates.ByName)) {
		hash = withPrice(seal.Hash(hash, name), rates.ByName[name])
	}
	return hash
}

func withPrice(hash string, price chat.Price) string {
	hash = seal.Hash(hash, fmt.Sprintf("{%v %v %v}", price.Input, price.Output, price.Cached))
	if chat.StatesCacheWrite(price) {
		hash = seal.Hash(hash, fmt.Sprint(price.CacheWrite))
	}
	return hash
}

// taskHash covers all that shapes a cell and its counted scores, but for its arm and its key.
func taskHash(s *scene.Scene, c *scene.Case) string {
	// A map is printed in the order of its keys.
	hash := seal.Hash(s.Hashes.Ask, s.Hashes.Axes, fmt.Sprint(s.Hashes.Setting), c.RowHash.String(),
		strings.Join(s.Process, " "), strings.Join(s.Kept, " "))
	if s.Skills.Checked {
		hash = seal.Hash(hash, fmt.Sprint("skills ", s.Skills.Counted))
	}
	if scene.Confined(s) || slices.ContainsFunc(s.Needs().Servers, (*mcp.Server).Sandboxed) {
		return seal.Hash(hash, "sandboxed")
	}
	return hash
}
