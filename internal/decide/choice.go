package decide

import "github.com/masterwork/masterwork/results"

func choice(*Evidence, []results.Row) *results.Choice { return nil }
