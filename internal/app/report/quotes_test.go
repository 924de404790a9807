package report

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
)

func TestWithoutQuotes(t *testing.T) {
	// Each is what stays, and what follows it in the record.
	warnings := [][2]string{
		{"new: 3 of its 9 replies had no answer that the check of correct could read", "\nnew/sums/7/1 replied \"no\": expected 9"},
		{"new: 2 of its 9 cells failed, and took the worst score", "; the first: exit status 1: no answer to 2 + 7"},
		{"new: the source's score is kept in 1 cell where the agent itself failed", `; the first is case "7": boom`},
		{"new: scores 0 on correct in all 9 cells; the checker may be broken", ", as it ends with wanted 9\nthe check runs"},
		{"new: never called a tool in 9 cells of a world; its server may be dropping the tools", `. new/w/7/1 replied "a. b"`},
		{"2 of 9 cells lack a label from the judge", `. For one: no label: "It said 9"`},
		{`scene sums: a rise in ms counts as a gain. Give the axis better: "lower"`, ""},
	}
	for _, w := range warnings {
		rec := &results.Record{Warnings: []string{w[0] + w[1]}}
		require.Equal(t, []string{w[0]}, WithoutQuotes(rec).Warnings)
		require.Equal(t, w[0]+w[1], rec.Warnings[0])
	}
}
