package recorded

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
)

var inspectFormat = format{name: "Inspect", holds: isInspect, read: readInspect}

type inspectLog struct {
	Status string
	Eval   struct {
		Created, Model string
		Version        any `json:"task_version"`
		Dataset        struct {
			IDs []any `json:"sample_ids"`
		}
		Config struct {
			Epochs       int
			ScoreOnError bool     `json:"score_on_error"`
			Reducers     []string `json:"epochs_reducer"`
		}
		Scorers []struct {
			Name    string
			Options struct{ Model any }
		}
	}
	Results struct {
		Total int `json:"total_samples"`
	}
	Stats struct {
		Started string `json:"started_at"`
	}
	Samples []inspectSample
}

type inspectSample struct {
	ID, Input, Target any
	Metadata          any
	Choices           []any
	Epoch             int
	Output            struct {
		Completion string
		Choices    []struct {
			Stop string `json:"stop_reason"`
		}
	}
	Fallbacks    []inspectFallback `json:"model_fallbacks"`
	Scores       map[string]inspectScore
	Error        *struct{ Message string }
	Invalidation any
	Events       []inspectEvent
	Seconds      float64 `json:"total_time"`
	Usage        map[string]struct {
		Tokens *float64 `json:"total_tokens"`
	} `json:"model_usage"`
}

// An inspectFallback is a model that answered in place of the one that was asked.
type inspectFallback struct {
	Model  string
	Served string `json:"fallback_model"`
}

func isInspect(f *file) bool {
	if f.container != zipped {
		return f.alone && (f.has("eval", "plan") || f.has("eval", "status"))
	}
	z, err := openZip(f)
	if err != nil {
		return true // reading it reports the damage
	}
	defer z.Close()
	return z.header() != ""
}

func readInspectLog(r *reading) (log inspectLog, err error) {
	if r.container == "" {
		err = decode(r.name, r.content, &log)
		return log, err
	}
	z, err := openZip(r.file)
	if err != nil {
		return log, err
	}
	defer z.Close()
	return z.log()
}

func readInspect(r *reading) error {
	log, err := readInspectLog(r)
	if err != nil || len(log.Samples) == 0 {
		return err
	}
	r.Model = log.Eval.Model
	r.Started = isoTime(cmp.Or(log.Stats.Started, log.Eval.Created))
	r.Versions[""] = cmp.Or(spell(log.Eval.Version), "0") // variants of one task often differ in name
	inspectFallbacks(r, log.Samples)
	axes, err := inspectAxes(r, log)
	if err != nil {
		return err
	}
	finished := 0
	for _, s := range log.Samples {
		place := fmt.Sprintf("%s: sample %s, epoch %d", r.name, spell(s.ID), s.Epoch)
		c, err := s.cell(place, axes, log.Eval.Config.ScoreOnError)
		c.Tokens = s.Usage[r.Model].Tokens
		c.Columns = r.caseColumns(oneColumn("target", s.Target), s.Metadata)
		if err := cmp.Or(err, r.add(place, c)); err != nil {
			return err
		}
		if !s.cancelled() {
			finished++
		}
	}
	for _, id := range log.Eval.Dataset.IDs {
		for epoch := range min(max(log.Eval.Config.Epochs, 1), mostEpochs) {
			r.lack(spell(id), epoch+1, "it was planned, and is not in the log")
		}
	}
	if planned := max(len(r.Cells), log.Results.Total); finished < planned || log.Status != "success" {
		r.cutShort(finished, planned)
		r.note("the log's status is %s, with %d of %d samples", cmp.Or(log.Status, "started"), finished, planned)
	}
	if i := slices.IndexFunc(log.Eval.Config.Reducers, func(name string) bool { return name != "mean" }); i >= 0 {
		r.note("epochs are averaged here, and Inspect reduced them by %s", log.Eval.Config.Reducers[i])
	}
	return nil
}

// inspectFallbacks stamps a log in which another model did some of the work, or some of the judging.
func inspectFallbacks(r *reading, samples []inspectSample) {
	fell := slices.DeleteFunc(slices.Clone(samples), func(s inspectSample) bool { return len(s.Fallbacks) == 0 })
	if len(fell) == 0 {
		return
	}
	first := fell[0].Fallbacks[0]
	r.Departure = fmt.Sprintf("another model answered in %s, as %s did for %s",
		text.Count(len(fell), "sample"), first.Served, first.Model)
	r.stamp(stamp.Nonstandard)
	r.note("%s", r.Departure)
}

// mostEpochs keeps a damaged count from filling the memory.
const mostEpochs = 10_000

func (s inspectSample) cell(place string, axes map[string]inspectAxis, scoreOnError bool) (Cell, error) {
	c := newCell(spell(s.ID), max(s.Epoch, 1))
	asked := prose(s.Input)
	c.exchange(asked, s.Output.Completion)
	c.Question = fingerprint(asked, s.Target)
	if len(s.Choices) > 0 {
		c.Question = fingerprint(asked, s.Target, s.Choices)
	}
	c.Seconds = s.Seconds
	c.Truncated = len(s.Output.Choices) > 0 && s.Output.Choices[0].Stop == "max_tokens"
	switch {
	case s.Invalidation != nil:
		c.Reason = "the sample was marked invalid"
	case s.Error == nil:
	case s.failedItself(scoreOnError):
		c.agentFailed(s.Error.Message)
	default:
		c.setupFailed(s.Error.Message)
	}
	for _, name := range slices.Sorted(maps.Keys(axes)) {
		score := s.Scores[axes[name].scorer]
		if score.graderFailed() {
			c.Reason = cmp.Or(c.Reason, "the judge gave no grade")
		}
		// A cell that is left out may hold anything.
		if err := c.score(place, name, score.value(axes[name].key)); err != nil && c.Reason == "" {
			return c, err
		}
	}
	return c, nil
}

// prose is the words of a text or of a list of messages, without their random ids.
func prose(value any) string {
	switch v := value.(type) {
	case []any:
		parts := make([]string, len(v))
		for i, part := range v {
			parts[i] = prose(part)
		}
		return strings.Join(parts, "\n")
	case map[string]any:
		return prose(v["content"]) + prose(v["text"])
	}
	return spell(value)
}

// isoTime is zero for a time with no zone, which cannot be set against a lock's.
func isoTime(s string) time.Time {
	t, err := time.Parse(time.RFC3339, s)
	if err != nil {
		return time.Time{}
	}
	return t.UTC()
}
