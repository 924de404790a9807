package stamp

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
)

func TestTheManualListsEveryStampAndNoOther(t *testing.T) {
	page, err := os.ReadFile("../../docs/running.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "## Stamps")
	section, _, _ = strings.Cut(section, "\n## ")

	var documented, defined []string
	for _, row := range regexp.MustCompile("(?m)^\\| (`[^|]+)\\|").FindAllStringSubmatch(section, -1) {
		for stamp := range strings.SplitSeq(row[1], ",") {
			documented = append(documented, Name(strings.Trim(stamp, " `")))
		}
	}
	for _, d := range All {
		defined = append(defined, d.Name)
	}
	require.ElementsMatch(t, defined, documented)
}

func TestACountedScoreCarriesNoStampOfTheJudge(t *testing.T) {
	stamps := []string{Simulated, SelfJudged, UnqualifiedJudge}
	require.Equal(t, []string{Simulated}, OnAxis(cell.Counted, stamps))
	require.Equal(t, stamps, OnAxis(cell.Judged, stamps))

	recorded := []string{Recorded, SelfJudged}
	require.Equal(t, recorded, OnAxis(cell.Counted, recorded))
}

func TestScoringAgainKeepsTheStampsOfThePlays(t *testing.T) {
	stamps := []string{Simulated, "failed=2", "stopped_early=1/2", "attempt=1/3", "from_a_later_version=4"}
	require.Equal(t, []string{Simulated, "from_a_later_version=4"}, Lasting(stamps))

	recorded := []string{Recorded, "stopped_early=5/9"}
	require.Equal(t, recorded, Lasting(recorded))
}

func TestEveryStampHasAMeaningOfItsOwn(t *testing.T) {
	for _, d := range All {
		require.NotEqual(t, Meaning("from_a_later_version"), Meaning(d.Name+"=3"), d.Name)
	}
}
