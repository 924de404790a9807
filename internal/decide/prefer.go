package decide

import "github.com/masterwork/masterwork/results"

func preferences(*Evidence, []string) ([]results.Preference, error) { return nil, nil }
