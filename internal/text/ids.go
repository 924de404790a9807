package text

import (
	"cmp"
	"strings"
)

// CompareIDs puts case 9 before case 10.
func CompareIDs(a, b string) int {
	if order := strings.Compare(withoutNumber(a), withoutNumber(b)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

func withoutNumber(id string) string {
	end := len(id)
	for end > 0 && '0' <= id[end-1] && id[end-1] <= '9' {
		end--
	}
	return id[:end]
}

// Commit is as much of a commit's id as git and GitHub show.
func Commit(id string) string { return Prefix(id, 7) }
