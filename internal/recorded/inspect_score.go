package recorded

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/verdict"
)

type inspectScore struct {
	Value       any
	Explanation string
	Reason      any
}

type inspectEvent struct {
	Event              string
	Type, Name, Action any // other events have other things under these names
	ID, Model, Error   any
	Span               any `json:"span_id"`
	Parent             any `json:"parent_id"`
}

// An inspectAxis is a scorer, or one key of a scorer that gives several values.
type inspectAxis struct{ scorer, key string }

var grades = map[string]json.Number{"C": "1", "P": "0.5", "I": "0", "N": "0"}

func (s inspectScore) value(key string) any {
	value := s.Value
	if key != "" {
		values, _ := value.(map[string]any)
		value = values[key]
	}
	if letter, isText := value.(string); isText && grades[letter] != "" {
		return grades[letter]
	}
	return value
}

// graderFailed finds the judge's own fault, which some versions score as incorrect.
func (s inspectScore) graderFailed() bool {
	ungraded := strings.HasPrefix(s.Explanation, "Grade not found in model output")
	return ungraded || s.Reason == "grader_failed" || s.Reason == "scoring_failed"
}

// inspectAxes chooses among the log's scorers, and finds who judged.
func inspectAxes(r *reading, log inspectLog) (map[string]inspectAxis, error) {
	found, scorers := map[inspectAxis]bool{}, map[string]bool{}
	for _, s := range log.Samples {
		for scorer, score := range s.Scores {
			scorers[scorer] = true
			values, several := score.Value.(map[string]any)
			for key := range values {
				found[inspectAxis{scorer, key}] = true
			}
			if !several && score.Value != nil {
				found[inspectAxis{scorer: scorer}] = true
			}
		}
	}
	axes := map[string]inspectAxis{}
	for axis := range found {
		switch {
		case axis.key == "":
			axes[axis.scorer] = axis
		case len(scorers) == 1:
			axes[axis.key] = axis
		default:
			axes[axis.scorer+"_"+axis.key] = axis
		}
	}
	names, err := r.scorers(slices.Sorted(maps.Keys(axes)))
	if err != nil {
		return nil, err
	}
	if len(scorers) > 1 && len(names) > 1 {
		return nil, r.rivals(names)
	}
	maps.DeleteFunc(axes, func(name string, _ inspectAxis) bool { return !slices.Contains(names, name) })
	for name, axis := range axes {
		judges := log.judges(axis.scorer)
		if len(judges) > 0 || strings.HasPrefix(axis.scorer, "model_graded") {
			r.axes[name] = verdict.Axis{Kind: cell.Judged}
		}
		if judges[log.Eval.Model] {
			r.selfJudged(inBothRoles(log.Eval.Model))
		}
	}
	return axes, nil
}

// judges are the models that a scorer was given, and those that it called.
func (log inspectLog) judges(scorer string) map[string]bool {
	judges := map[string]bool{}
	for _, s := range log.Eval.Scorers {
		if model, named := s.Options.Model.(string); named && s.Name == scorer {
			judges[model] = true
		}
	}
	for _, s := range log.Samples {
		spans := map[string]bool{}
		stepping := false // older logs have steps, not spans
		for _, e := range s.Events {
			// A scorer's span may carry its package's name.
			own := e.Type == "scorer" && (len(s.Scores) == 1 || strings.HasSuffix("/"+spell(e.Name), "/"+scorer))
			switch {
			case e.Event == "span_begin" && (own || spans[spell(e.Parent)]):
				spans[spell(e.ID)] = true
			case e.Event == "step" && own:
				stepping = e.Action == "begin"
			case e.Event == "model" && (stepping || spans[spell(e.Span)]):
				judges[spell(e.Model)] = true
			}
		}
	}
	return judges
}
