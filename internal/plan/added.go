package plan

import (
	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
)

// RowPrint is how a lock and the ledger know one row of a scene.
func RowPrint(s *scene.Scene, c *scene.Case) uint64 {
	return seal.Sum(s.Name, c.RowHash.String()).Short()
}

func anyCase(*scene.Case) bool { return true }

// RowPrints has that of each case that passes a test.
func RowPrints(p *Plan, test func(*scene.Case) bool) ledger.Inputs {
	var prints []uint64
	for _, s := range p.Scenes {
		for _, c := range s.Cases {
			if test(c) {
				prints = append(prints, RowPrint(s, c))
			}
		}
	}
	return ledger.Inputs{}.Union(prints)
}

// Lacks counts those of some rows that are not among the plan's cases.
func Lacks(p *Plan, rows ledger.Inputs) int {
	own := RowPrints(p, anyCase)
	return len(own.Union(rows)) - len(own)
}

// SetAsideAdded finishes loading a plan under a lock that can be extended. The cases that were added since the
// freeze go into Added, and out of their scenes' hashes, so that the run keeps its id and stays standard.
// It does nothing if a frozen case was changed or removed.
func SetAsideAdded(p *Plan, lock *gates.Lock) {
	var frozen ledger.Inputs
	if lock.Rows == "" || frozen.UnmarshalText([]byte(lock.Rows)) != nil || Lacks(p, frozen) > 0 {
		return
	}
	p.Added = map[*scene.Case]bool{}
	for _, s := range p.Scenes {
		var kept []*scene.Case
		for _, c := range s.Cases {
			switch {
			case frozen.Has(RowPrint(s, c)):
				kept = append(kept, c)
			case lock.Standard.Scenes[s.Name] != nil: // a new scene is another change
				p.Added[c] = true
			}
		}
		if len(kept) > 0 && len(kept) < len(s.Cases) {
			s.Hashes.Cases = scene.HashOfCases(kept)
		}
	}
}
