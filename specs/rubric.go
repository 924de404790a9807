package specs

import (
	"cmp"
	"slices"
	"strings"
)

// A Rubric is the question of a judged axis.
type Rubric struct {
	Question string
	Fields   []string
	Labels   []Label // from the highest score down
	Exam     *Cases  // nil without one
}

// A Label is an answer that a judge may give.
type Label struct {
	Name  string
	Score float64
}

// readQuestion reads what rubric and prefer have in common.
func readQuestion(n node) *Rubric {
	r := &Rubric{
		Question: strings.TrimSpace(n.get("question").text()),
		Fields:   n.get("fields").words(),
		Exam:     readCases(n.get("exam")),
	}
	if len(r.Fields) == 0 {
		n.get("fields").mistake("is empty, so the judge would see nothing").hint(`write fields: ["input", "text"]`)
	}
	return r
}

func readPrefer(n, axis node, a *Axis) {
	a.Rubric = readQuestion(n)
	fields := a.Rubric.Fields
	if len(fields) > 0 && !slices.Contains(fields, "text") && !slices.Contains(fields, "events") {
		n.get("fields").mistake("shows nothing of the replies, so every pair would tie").hint(`add "text" or "events"`)
	}
	axis.without("beside prefer, where the preferred reply scores 1 and the other 0", "range", "better", "pass")
	a.Min, a.Max = 0, 1 // so that a range is not refused twice
}

// readRubric gives the axis the range of its labels, unless it was given one.
func readRubric(n node, a *Axis, ranged bool) {
	r := readQuestion(n)
	for _, l := range n.get("labels").named() {
		label := Label{strings.TrimSpace(l.name), l.float()}
		switch {
		case slices.ContainsFunc(r.Labels, func(other Label) bool { return strings.EqualFold(other.Name, label.Name) }):
			l.mistake("differs from another label only in its capitals or spaces").hint("rename one")
		case ranged && (label.Score < a.Min || label.Score > a.Max):
			l.mistake("is outside the axis's range [%v, %v]", a.Min, a.Max).hint("widen the range, or remove it")
		}
		r.Labels = append(r.Labels, label)
	}
	slices.SortFunc(r.Labels, func(a, b Label) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Name, b.Name))
	})
	a.Rubric = r
	if len(r.Labels) == 0 || r.Labels[0].Score == r.Labels[len(r.Labels)-1].Score {
		n.get("labels").mistake("needs two labels with different scores").hint("write labels: {yes: 1, no: 0}")
	} else if !ranged {
		a.Min, a.Max = r.Labels[len(r.Labels)-1].Score, r.Labels[0].Score
	}
}
