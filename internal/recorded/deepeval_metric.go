package recorded

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/verdict"
)

// A deepEvalGrade is what one metric said of one case.
type deepEvalGrade struct {
	Name, Error       string
	Score, Threshold  any
	Success           *bool
	StrictMode, Flaky bool
	EvaluationModel   string
}

// A deepEvalMetric is what a run's grades show of one metric.
type deepEvalMetric struct {
	// The file does not state a direction. These say that some grade passed or failed in a way that shows one.
	higher, lower bool
	// reversible is set for a metric on which less was better in earlier versions, and more is in later ones.
	reversible       bool
	judges, settings map[string]bool
}

var reversedMetrics = []string{"bias", "hallucination", "misuse", "toxicity"}

// metricAxis spells "Correctness [GEval]" as correctness_geval.
func metricAxis(name string) string {
	return strings.Trim(notInName.ReplaceAllString(tidy(norm.NFC.String(name)), "_"), "_")
}

func deepEvalMetrics(cases []deepEvalCase) map[string]*deepEvalMetric {
	metrics := map[string]*deepEvalMetric{}
	for _, c := range cases {
		for _, g := range c.MetricsData {
			axis := metricAxis(g.Name)
			if metrics[axis] == nil {
				metrics[axis] = &deepEvalMetric{
					reversible: slices.Contains(reversedMetrics, axis),
					judges:     map[string]bool{},
					settings:   map[string]bool{},
				}
			}
			metrics[axis].see(g)
		}
	}
	return metrics
}

// lacksScore reports whether the metric failed to grade the case.
func (g deepEvalGrade) lacksScore() bool { return g.Error != "" || isBlank(g.Score) }

func (m *deepEvalMetric) see(g deepEvalGrade) {
	if g.lacksScore() {
		return
	}
	score, _ := number(g.Score) // keep refuses what is no number
	if g.EvaluationModel != "" {
		m.judges[g.EvaluationModel] = true
	}
	m.settings[fmt.Sprint(spell(g.Threshold), g.StrictMode, g.EvaluationModel)] = true
	threshold, hasThreshold := number(g.Threshold)
	if !hasThreshold || g.Success == nil {
		return
	}
	switch {
	case score == threshold && g.StrictMode && m.reversible: // the threshold is then the best score
		m.higher = m.higher || threshold == 1
		m.lower = m.lower || threshold == 0
	case score == threshold: // it passes either way
	case *g.Success == (score > threshold):
		m.higher = true
	default:
		m.lower = true
	}
}

// better is empty if the grades leave the direction open.
func (m *deepEvalMetric) better() string {
	switch {
	case m.lower && m.higher, m.reversible && !m.lower && !m.higher:
		return ""
	case m.lower:
		return "lower"
	}
	return "higher"
}

func (m *deepEvalMetric) describe(r *reading, axis string) error {
	const unsure = "its scores and thresholds do not show whether more or less is better"
	switch {
	case m.better() == "" && r.sel.Scorer == axis:
		return fault.At(r.name, "cannot compare %s: %s", axis, unsure).Hint("choose %s with --scorer", successAxis)
	case m.better() == "":
		r.note("%s is left out: %s", axis, unsure)
		return nil
	}
	var a verdict.Axis // with no range and no direction, both are noted as assumed
	if m.higher || m.lower {
		a = verdict.Axis{Better: m.better(), Max: 1}
	}
	if len(m.judges) > 0 {
		a.Kind = cell.Judged
	}
	r.axes[axis] = a
	return nil
}

// keep gives a trial the grade's score, unless the direction of its metric is unknown.
func (g deepEvalGrade) keep(t *trial, metrics map[string]*deepEvalMetric) error {
	axis := metricAxis(g.Name)
	if _, twice := t.Reported[axis]; twice || axis == successAxis || axis == "" {
		return fault.At(t.place, "the metric %q has no name of its own", g.Name).
			Hint("give each metric another name, and run DeepEval again")
	}
	if metrics[axis].better() == "" {
		return nil
	}
	return t.score(t.place, axis, g.Score)
}
