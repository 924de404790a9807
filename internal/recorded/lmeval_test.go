package recorded

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// lmRun writes a run of one task and one metric, as --output_path x.json names its files.
func lmRun(t *testing.T, metric, aggregation string, higher bool, figure float64, values ...string) string {
	t.Helper()
	var rows strings.Builder
	for i, value := range values {
		fmt.Fprintf(&rows, `{"doc_id":%d,"doc_hash":"%[1]d","filter":"none","metrics":[%q],%[2]q:%s}`+"\n", i, metric, value)
	}
	totals := fmt.Sprintf(`{"results":{"t":{"%s,none":%v}},"higher_is_better":{"t":{%[1]q:%[3]v}},"versions":{"t":1.0},
		"configs":{"t":{"metric_list":[{"metric":%[1]q,"aggregation":%[4]q}]}},"model_name":"m"}`, metric, figure, higher, aggregation)
	return folder(t, "x_2025-01-02T03-04-05.6.json", totals, "samples_t_2025-01-02T03-04-05.6.jsonl", rows.String())
}

func TestLMEvalScoresMoveAsItsFigureDoes(t *testing.T) {
	for _, c := range []struct {
		metric, aggregation string
		higher              bool
		figure              float64
		values              []string
		mean                float64
		better              string
	}{
		{"acc", "mean", true, 0.5, []string{"1", "0"}, 0.5, "higher"},
		{"wer", "mean", false, 0.3, []string{"0.2", "0.4"}, 0.3, "lower"},
		{"perplexity", "", false, math.Exp(1.5), []string{"-1", "-2"}, 1.5, "lower"},
		{"ppl", "perplexity", false, math.Exp(1.5), []string{"-1", "-2"}, 1.5, "lower"},
		{"ppl", "def f(x): ...", false, math.Exp(1.5), []string{"-1", "-2"}, 1.5, "lower"},
		{"percent", "def f(x): ...", true, 50, []string{"1", "0"}, 0.5, "higher"},
		{"word_perplexity", "", false, math.Exp(1.9), []string{"[-10, 1]", "[-9, 9]"}, 1.9, "lower"},
		{"byte_perplexity", "weighted_perplexity", false, math.Exp(1.9), []string{"[-10, 1]", "[-9, 9]"}, 1.9, "lower"},
		{"bits_per_byte", "", false, 1.9 / math.Ln2, []string{"[-10, 1]", "[-9, 9]"}, 1.9 / math.Ln2, "lower"},
		{"inst_acc", "def f(x): ...", true, 2.0 / 3, []string{"[true]", "[true, false]"}, 0.75, "higher"},
		{"parts", "def f(x): ...", true, 0.5, []string{"[1, 0]", "[0.5, 0.5]"}, 0.5, "higher"},
	} {
		s, err := Read(lmRun(t, c.metric, c.aggregation, c.higher, c.figure, c.values...), Select{})
		require.NoError(t, err, c.metric)
		require.InDelta(t, c.mean, s.Means[c.metric], 1e-12, c.metric)
		require.Equal(t, c.better, s.Stated[c.metric], c.metric)
		require.Equal(t, "m", s.Model)
	}
}

func TestLMEvalRefusesWhatIsNoScoreOfADocument(t *testing.T) {
	for _, c := range [][]string{
		{"bleu", "bleu", `["a","b"]`},
		{"f1", "", "[1, 0]"},
		{"mcc", "matthews_corrcoef", "[true, false]"},
		{"macro", "def f(x): ...", "[1, 1]"},
		{"squad", "", `{"id":"a"}`},
		{"inverse", "def f(x): ...", "0.25"},
		{"perplexity", "", "4.5"},
		{"word_perplexity", "", "[-1, 0]"},
		{"bypass", "", "null"},
	} {
		_, err := Read(lmRun(t, c[0], c[1], true, 0.5, c[2]), Select{})
		require.ErrorContains(t, err, "works out "+c[0]+" from all the documents together")
	}
}

func TestLMEvalScoresOnAnotherScaleAreNotPaired(t *testing.T) {
	question := func(values ...string) string {
		s, err := Read(lmRun(t, "bits_per_byte", "", false, 1, values...), Select{})
		require.NoError(t, err)
		return s.Cells[0].Question
	}
	require.Equal(t, question("[-1, 2]", "[-1, 8]"), question("[-3, 2]", "[-4, 8]"))
	require.NotEqual(t, question("[-1, 2]", "[-1, 8]"), question("[-1, 2]"))
}
