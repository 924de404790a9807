package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/masterwork/masterwork/internal/display"
)

func TestATableFitsTheScreenAndLosesNothing(t *testing.T) {
	word := rapid.StringMatching(`[a-zé]{1,45}`)
	rapid.Check(t, func(t *rapid.T) {
		table := display.Table{Title: "title", Headings: rapid.SliceOfN(word, 2, 12).Draw(t, "headings")}
		said := append([]string{"simulated"}, table.Headings...)
		for range 3 {
			line := display.Line{Chosen: rapid.Bool().Draw(t, "chosen"), Stamps: []string{"simulated", word.Draw(t, "stamp")}}
			for range table.Headings {
				line.Entries = append(line.Entries, display.Entry{Text: word.Draw(t, "entry")})
			}
			table.Lines = append(table.Lines, line)
			said = append(append(said, line.Texts()...), line.Stamps...)
		}
		var out strings.Builder
		printTables(newTerminal(&out, io.Discard), table)
		for line := range strings.SplitSeq(out.String(), "\n") {
			require.LessOrEqual(t, width(line), screenWidth, line)
		}
		for _, s := range said {
			require.Contains(t, out.String(), s)
		}
	})
}
