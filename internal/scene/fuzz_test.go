package scene

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/table"
)

func FuzzTemplateLosesNoText(f *testing.F) {
	f.Add(`{{a}} and {{ b c }} {{"a": 1}} {{{a}}}`, "{{a}}")
	f.Fuzz(func(t *testing.T, s, value string) {
		parsed, row := parseTemplate(s), table.Row{Values: map[string]any{}}
		rest := s
		for i, column := range parsed.columns {
			row.Values[column] = value
			for _, part := range []string{parsed.literals[i], "{{", column, "}}"} {
				if part == column || part == "}}" && strings.HasPrefix(rest, " ") {
					rest = strings.TrimLeft(rest, " ")
				}
				require.True(t, strings.HasPrefix(rest, part))
				rest = rest[len(part):]
			}
		}
		require.Equal(t, parsed.literals[len(parsed.columns)], rest)
		require.Equal(t, strings.Join(parsed.literals, value), parsed.fill(row))
	})
}
