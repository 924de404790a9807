package plan

import (
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/results"
)

// CaseRows gives the columns of the cases of a record's run. It is nil if the plan's scenes are not that run's.
func CaseRows(p *Plan, record *results.Record) store.CaseRows {
	if p.Standard().ScenesHash() != record.Hashes["scenes"] {
		return nil
	}
	scenes := map[string]*scene.Scene{}
	for _, s := range p.Scenes {
		scenes[s.Name] = s
	}
	return func(name, id string) table.Row {
		if s := scenes[name]; s != nil {
			if c := s.Case(id); c != nil {
				return c.Row
			}
		}
		return table.Row{}
	}
}
