package table

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAYAMLValueKeepsItsSpelling(t *testing.T) {
	for _, written := range strings.Fields(`02134 089 007 0x1F 0o17 0b11 1_000 1.10 1e3 12e45 .5 5. +5 -0 no yes NO on
		12:30 1:02:03 2024-01-05 2024-01-05T10:00:00Z .inf .nan 123456789012345678901234567890 1/2 true`) {
		rows, err := parseYAML("f", "- v: "+written, Options{})
		require.NoError(t, err)
		got, _ := rows[0].Text("v")
		require.Equal(t, written, got)
	}
}

func TestYAMLKeepsItsTypesAndFollowsAliases(t *testing.T) {
	rows, err := parseYAML("f", `
shared: &shared {n: 1, zip: 02134, flag: False, none: ~}
more: &more {n: 2, text: "3"}
data:
  - <<: [*shared, *more]
    flag: true
    007: [*more]
`, Options{Path: "data"})
	require.NoError(t, err)
	require.Equal(t, []Row{{Place: "f:5", Values: map[string]any{
		"n": json.Number("1"), "zip": "02134", "flag": true, "none": nil, "text": "3",
		"007": []any{map[string]any{"n": json.Number("2"), "text": "3"}},
	}}}, rows)
}

func TestYAMLAliasesThatExpandPastTheLimitsAreRefused(t *testing.T) {
	doubling := "- a0: &a0 [x, x]\n"
	for i := range 80 {
		doubling += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	_, err := parseYAML("f", doubling, Options{})
	require.ErrorContains(t, err, "expands to more than the limit of 20000000 values")

	long := "- a: &a " + strings.Repeat("x", 1<<20) + "\n"
	_, err = parseYAML("f", long+strings.Repeat("- a: *a\n", 600), Options{})
	require.ErrorContains(t, err, "expands to more than the limit of 512 MiB")
	_, err = parseYAML("f", long+"- a: ["+strings.Repeat("*a, ", 20)+"]", Options{})
	require.ErrorContains(t, err, "f:2: the case is larger than the limit")
}
