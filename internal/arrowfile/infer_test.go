package arrowfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnInferredColumnChangesNoValue(t *testing.T) {
	for given, want := range map[string][]any{
		"3.9,3.10,3.20":            {"3.9", "3.10", "3.20"},
		"12e3,45e2":                {"12e3", "45e2"},
		"1,1.0":                    {"1", "1.0"},
		"1.000000000000000001,2.5": {"1.000000000000000001", "2.5"},
		"NaN,+Inf":                 {"NaN", "+Inf"},
		"TRUE,true":                {"TRUE", "true"},
		"tax , tax, ,law":          {"tax", "tax", nil, "law"},
		"TRUE,FALSE":               {true, false},
		"1.0,2.5,3,1e-07":          {1.0, 2.5, 3.0, 1e-7},
	} {
		rows := strings.Split(given, ",")
		column := Inferred("c", rows, func(s *string) string { return *s })
		var got []any
		for i := range rows {
			got = append(got, column.Value(&rows[i]))
		}
		require.Equal(t, want, got, given)
	}
}
