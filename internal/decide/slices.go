package decide

import "github.com/masterwork/masterwork/results"

func allSlices(*Evidence, []string) ([]results.Slice, error) { return nil, nil }
