package recorded

import (
	"cmp"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/text"
)

// An lmMetric is one metric of one task. The harness logs what its aggregation takes, which need not be a
// score, and its higher_is_better speaks of what the aggregation gives.
type lmMetric struct {
	name, aggregation string
	better            string // empty if the harness does not say
	values            []any  // one for each of the documents
	documents         []*lmDocument
	// figure is what the harness reported, if the values are all of those behind it.
	figure *float64
}

// lmScores are a metric's values as scores whose mean moves as the harness's figure does.
type lmScores struct {
	values []any
	better string
	// meaning says what a score is, where that is not the value itself.
	meaning string
	// scale is what every score was divided by, or 0.
	scale float64
}

// lmAggregations are those that the harness gives a metric whose task names none. Any other metric's is the mean.
var lmAggregations = map[string]string{
	"perplexity":      "perplexity",
	"word_perplexity": "weighted_perplexity",
	"byte_perplexity": "weighted_perplexity",
	"bits_per_byte":   "bits_per_byte",
	"bypass":          "bypass",
}

func (m *lmMetric) take(d *lmDocument, value any) {
	if !isBlank(value) {
		m.documents = append(m.documents, d)
		m.values = append(m.values, value)
	}
}

// scores reports false for a metric that has no score for each document, such as BLEU or an F1 over labels.
func (m *lmMetric) scores() (lmScores, bool) {
	const logarithm = ", so the mean is the perplexity's logarithm"
	aggregation := cmp.Or(m.aggregation, lmAggregations[m.name])
	switch aggregation {
	case "weighted_perplexity":
		return m.losses(1, "its negative log-likelihood over the mean length"+logarithm)
	case "bits_per_byte":
		return m.losses(math.Ln2, "its bits over the mean length")
	}
	if slices.ContainsFunc(m.values, isComposite) {
		return m.shares()
	}
	plain := lmScores{values: m.values, better: m.better}
	xs, numeric := numbers(m.values)
	likelihoods := numeric && slices.Max(xs) <= 0
	switch {
	case slices.Contains([]string{"mean", "nanmean", "median"}, aggregation):
		return plain, true
	case likelihoods && (aggregation == "perplexity" || m.reports(math.Exp(-mean(xs)))):
		const meaning = "its negative log-likelihood" + logarithm
		return lmScores{values: negated(xs, 1), better: "lower", meaning: meaning}, true
	}
	// A task's own function is trusted only if it is seen to give the mean, or that as a percentage.
	return plain, aggregation == "" || numeric && (m.reports(mean(xs)) || m.reports(100*mean(xs)))
}

// losses reads pairs of a log-likelihood and a length. The harness divides one sum by the other. Dividing each
// by its own length would weigh short documents more, and could turn a rise in the figure into a fall.
func (m *lmMetric) losses(unit float64, meaning string) (lmScores, bool) {
	var likelihoods, lengths []float64
	for _, value := range m.values {
		list, _ := value.([]any)
		pair, numeric := numbers(list)
		if !numeric || len(pair) != 2 {
			return lmScores{}, false
		}
		likelihoods, lengths = append(likelihoods, pair[0]), append(lengths, pair[1])
	}
	scale := mean(lengths) * unit
	return lmScores{values: negated(likelihoods, scale), better: "lower", meaning: meaning, scale: scale}, scale > 0
}

// shares reads lists of scores, such as IFEval's for each instruction. A list may also be a label and a
// prediction, so it counts only if the harness is seen to average it, or it cannot be such a pair.
func (m *lmMetric) shares() (lmScores, bool) {
	scores := lmScores{better: m.better, meaning: "the mean of its list"}
	var all []float64
	flags, pairs := true, true
	for _, value := range m.values {
		list, _ := value.([]any)
		xs, numeric := numbers(list)
		if !numeric {
			return lmScores{}, false
		}
		_, flag := list[0].(bool)
		flags, pairs = flags && flag, pairs && len(list) == 2
		all = append(all, xs...)
		scores.values = append(scores.values, mean(xs))
	}
	ofLabels := slices.Contains([]string{"f1", "mcc", "matthews_corrcoef"}, cmp.Or(m.aggregation, m.name))
	return scores, !ofLabels && (m.reports(mean(all)) || flags && (!pairs || m.figure == nil))
}

func (m *lmMetric) reports(x float64) bool {
	return m.figure != nil && math.Abs(*m.figure-x) <= 1e-6*math.Abs(x)
}

// explain says what a score is, beside the harness's own figure.
func (m *lmMetric) explain(s lmScores) string {
	note := "a document's score on " + m.name + " is " + s.meaning
	if m.figure != nil {
		note += "; the harness's own figure is " + text.Number(*m.figure)
	}
	return note
}

func isComposite(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}

// numbers reports false unless there are values, and each is a number.
func numbers(values []any) (xs []float64, numeric bool) {
	for _, value := range values {
		x, known := number(value)
		if !known {
			return nil, false
		}
		xs = append(xs, x)
	}
	return xs, len(xs) > 0
}

func mean(xs []float64) float64 {
	sum := 0.0
	for _, x := range xs {
		sum += x
	}
	return sum / float64(len(xs))
}

func negated(xs []float64, scale float64) (values []any) {
	for _, x := range xs {
		values = append(values, (0-x)/scale) // and not -x, which has a zero of its own
	}
	return values
}
