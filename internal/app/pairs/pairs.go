// Package pairs turns a run's cells into preference pairs for training.
package pairs

import (
	"cmp"
	"encoding/json"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Options say what to write.
type Options struct {
	Axis             string
	SFT, StripSystem bool
}

// A Summary says what was written.
type Summary struct {
	Pairs, Tasks int
	Episodic     int // cells left out, as they were no single conversation
	Noise        float64
	Basis        string // of the noise
	Stamps       []string
	Edited       []string // the fields of record.json that differ from the ledger
}

type writer struct {
	Options
	Summary
	run    *store.Run
	record *results.Record
	axis   verdict.Axis
	out    *json.Encoder
}

// A scored is a cell that may stand in a pair.
type scored struct {
	key   cell.Key
	score float64
}

// Write puts the pairs of the run at path on w, one JSON object a line.
func Write(w io.Writer, path string, opt Options) (Summary, error) {
	run, err := store.View(path, "")
	if err != nil {
		return Summary{}, err
	}
	defer run.Close()
	if err := run.Played(); err != nil {
		return Summary{}, err
	}
	p := &writer{Options: opt, run: run, out: json.NewEncoder(w)}
	p.out.SetEscapeHTML(false)
	p.record, err = run.Record()
	if err != nil {
		return Summary{}, err
	}
	p.Edited = run.EditedFields()
	if run.Labelling() {
		return Summary{}, run.Unsettled()
	}
	if err := p.admit(); err != nil {
		return Summary{}, err
	}
	err = p.writeTasks()
	return p.Summary, err
}

// writeTasks relies on the journal giving each task's cells one after another.
func (p *writer) writeTasks() error {
	var task []scored
	err := p.run.Journal.Each(func(play cell.Play, scores []cell.Score) error {
		if len(task) > 0 && !p.sameTask(task[0].key, play.Key) {
			if err := p.writeTask(task); err != nil {
				return err
			}
			task = nil
		}
		if hasEpisodes(play) {
			p.Episodic++
			return nil
		}
		i := slices.IndexFunc(scores, func(s cell.Score) bool { return s.Axis == p.Axis && s.Value != nil })
		if i >= 0 && judge.Labelled(play) {
			task = append(task, scored{play.Key, *scores[i].Value})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.writeTask(task)
}

func hasEpisodes(play cell.Play) bool {
	return slices.ContainsFunc(play.Events, func(e cell.Event) bool { return e.Type == cell.Episode })
}

// admit finds the axis, and refuses one whose scores are unfit to train on.
func (p *writer) admit() error {
	var names []string
	for _, a := range p.record.Axes {
		names = append(names, a.Name)
	}
	i := slices.Index(names, p.Axis)
	if i < 0 {
		return fault.At("--axis", "the run has no axis %q", p.Axis).Hint("%s", text.Suggest(p.Axis, names))
	}
	if p.Axis == cell.Seconds {
		return fault.At("--axis", "seconds differ by chance, and nothing measures by how much").Hint("use tokens")
	}
	p.axis = p.record.Axes[i]
	if p.axis.FromServer {
		return fault.At("--axis", "%s differs by chance, and nothing measures by how much", p.Axis).Hint("use tokens")
	}
	p.Stamps = slices.Clone(stamp.OnAxis(p.axis.Kind, p.record.Stamps))
	if p.judgedAnew() {
		p.Stamps = stamp.Without(p.Stamps, stamp.SelfJudged)
	}
	if !stamp.Has(p.Stamps, stamp.SelfJudged) || p.record.Exceptions.AllowSelfJudged {
		return nil
	}
	// The record is final, so the spec may have allowed it since.
	if p.specAllowsSelfJudged() {
		p.Stamps = append(p.Stamps, stamp.AllowSelfJudged)
		return nil
	}
	next := "a person may accept the stamp with allow_self_judged: true in the spec"
	// Scores that came from another tool have no judge here to replace.
	if !stamp.Has(p.Stamps, stamp.Recorded) {
		next = "name another model as judge, and give pairs the folder that this makes: " +
			text.Command("rescore", text.Path(p.run.Dir)) + "\nor " + next
	}
	evidence := ""
	if j := p.record.Judge; j != nil && j.Self && j.Likeness != "" {
		evidence = " (" + j.Likeness + ")"
	}
	return hold.Because(verdict.HeldAtMeasurement,
		"the scores on %s are self_judged: "+
			"training on them would only reinforce the model's own preferences%s", p.Axis, evidence).
		Next(next)
}

// judgedAnew reports whether rescore had the labels given by a judge that is no arm's model.
// Such a run still has the stamp self_judged of the run whose plays it took.
func (p *writer) judgedAnew() bool {
	if !stamp.Has(p.Stamps, stamp.Rescored) || stamp.Has(p.Stamps, stamp.Recorded) {
		return false
	}
	return !p.run.Journal.Judging(p.record.Hashes["judge"]).Self
}

func (p *writer) specAllowsSelfJudged() bool {
	path, err := p.run.Spec(p.record, "")
	if err != nil {
		return false
	}
	spec, err := specs.Load(path)
	return err == nil && spec.Exceptions.AllowSelfJudged
}

// sameTask needs one seed in a world, where the seed makes the task.
func (p *writer) sameTask(a, b cell.Key) bool {
	_, world := p.run.Journal.Header.Tools[a.Scene]
	return a.Scene == b.Scene && a.CaseID == b.CaseID && (!world || a.Seed == b.Seed)
}

// noise is how far apart the scorer may put two scores of equal work.
func (p *writer) noise(key cell.Key) (float64, string) {
	if p.axis.Kind == cell.Counted {
		return 0, "the axis is counted"
	}
	label, _ := p.run.Journal.Label(key, p.Axis)
	halfRange := (p.axis.Max - p.axis.Min) / 2
	for _, l := range p.run.Ledgers() {
		exam := l.Sat(label.Judge, label.Rubric, "")
		if exam != nil && (exam.Passed || exam.Noise > halfRange) {
			return exam.Noise, "from the repeats of the judge's exam"
		}
	}
	return halfRange, "half the axis's range, as no passed exam has measured it"
}

// writeTask pairs the best with the worst, then the next two, so that no cell is used twice.
func (p *writer) writeTask(task []scored) error {
	if len(task) == 0 {
		return nil
	}
	p.Tasks++
	if p.axis.Pairwise {
		return p.writePreferred(task)
	}
	p.Noise, p.Basis = p.noise(task[0].key)
	slices.SortStableFunc(task, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	if p.axis.Better == "lower" {
		slices.Reverse(task)
	}
	for ; len(task) > 1; task = task[1 : len(task)-1] {
		best, worst := task[0], task[len(task)-1]
		if math.Abs(best.score-worst.score) <= p.Noise+1e-12 {
			break
		}
		if err := p.writePair(best, worst); err != nil {
			return err
		}
	}
	return nil
}

// A line is in TRL's conversational format, with where it came from beside it.
type line struct {
	Prompt   []message `json:"prompt,omitempty"`
	Chosen   []message `json:"chosen,omitempty"`
	Rejected []message `json:"rejected,omitempty"`
	Messages []message `json:"messages,omitempty"`
	Tools    []any     `json:"tools,omitempty"`
	Images   []string  `json:"images,omitempty"` // absolute paths

	Stamps        []string `json:"stamps"`
	Run           string   `json:"run"`
	Scene         string   `json:"scene"`
	CaseID        string   `json:"case_id"`
	Axis          string   `json:"axis"`
	ChosenArm     string   `json:"chosen_arm"`
	RejectedArm   string   `json:"rejected_arm"`
	ChosenScore   float64  `json:"chosen_score"`
	RejectedScore float64  `json:"rejected_score"`
}

func (p *writer) writePair(best, worst scored) error {
	winner, _, err := p.run.Journal.Cell(best.key)
	if err != nil {
		return err
	}
	loser, _, err := p.run.Journal.Cell(worst.key)
	if err != nil {
		return err
	}
	l := line{
		Stamps: append([]string{}, p.Stamps...), Run: p.record.Run,
		Scene: winner.Scene, CaseID: winner.CaseID, Axis: p.Axis,
		ChosenArm: winner.Arm, RejectedArm: loser.Arm, ChosenScore: best.score, RejectedScore: worst.score,
	}
	l.Prompt, l.Chosen = p.conversation(winner)
	_, l.Rejected = p.conversation(loser)
	whole := l.Prompt != nil && l.Chosen != nil && l.Rejected != nil && !hasEpisodes(winner) && !hasEpisodes(loser)
	// A reply that was cut off is no example, and neither is one that lost to its own twin.
	if !whole || winner.Truncated || reflect.DeepEqual(l.Chosen, l.Rejected) {
		return nil
	}
	for _, tool := range p.run.Journal.Header.Tools[winner.Scene] {
		l.Tools = append(l.Tools, map[string]any{"type": "function", "function": tool})
	}
	for _, name := range winner.Images {
		l.Images = append(l.Images, disk.Abs(imagefile.StoredPath(p.run.Dir, name)))
	}
	if p.SFT {
		l.Messages = slices.Concat(l.Prompt, l.Chosen)
		l.Prompt, l.Chosen, l.Rejected = nil, nil, nil
	}
	p.Pairs++
	return p.out.Encode(l)
}
