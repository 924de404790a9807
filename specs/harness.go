package specs

import (
	"path/filepath"
	"slices"
	"time"

	"cuelang.org/go/cue"
)

// A Harness is the parts around an arm's model. One that is nil is off. Its JSON
// is its settings, without the files and models that it names.
type Harness struct {
	LoopBreaker *LoopBreaker `json:"loop_breaker,omitempty"`
	IdleNudge   *IdleNudge   `json:"idle_nudge,omitempty"`
	CallCheck   *CallCheck   `json:"call_check,omitempty"`
	Briefing    *Briefing    `json:"briefing,omitempty"`
	Memory      *Memory      `json:"memory,omitempty"`
	Compress    *Compress    `json:"compress,omitempty"`
	Lint        *Lint        `json:"lint,omitempty"`
	DoneCheck   *DoneCheck   `json:"done_check,omitempty"`
}

// A LoopBreaker warns of repeats, refuses them, and then asks for a closing report.
type LoopBreaker struct {
	After    int      `json:"after"`
	Refusals int      `json:"refusals"`
	Exempt   []string `json:"exempt,omitempty"`
}

// An IdleNudge asks for an action after turns of talk.
type IdleNudge struct {
	After int    `json:"after"`
	Text  string `json:"text,omitempty"`
}

// A CallCheck holds calls against their tools' schemas.
type CallCheck struct {
	Repair bool `json:"repair"`
	Tries  int  `json:"tries"`
}

// A Checker is the program that a part runs.
type Checker struct {
	Check []string `json:"-"`
	// Files shape the program, beyond the words of it that are files.
	Files []string `json:"-"`
	// Sandbox, unless it is nil, takes the place of any that its arm would give it.
	Sandbox *Sandbox `json:"-"`
	// RefEnv has the inherited variables that a ref leads into its copy.
	RefEnv map[string]string `json:"-"`
	// Dir is where it runs, in a scene without a workdir.
	Dir   string `json:"-"`
	Place string `json:"-"`
}

// A Lint checks the command in a call before that runs.
type Lint struct {
	Checker
	Tool  string `json:"tool"`
	Field string `json:"field"`
	Tries int    `json:"tries"`
}

// A DoneCheck checks the work when the model says that it is done.
type DoneCheck struct {
	Checker
	Tries int `json:"tries"`
}

// A Briefing restates the objective, and what is known, before each turn.
type Briefing struct {
	Objective string `json:"objective,omitempty"`
	Done      string `json:"done,omitempty"`
	Learned   int    `json:"learned"`
}

// A Memory gives the model remember and recall. A zero takes its default.
type Memory struct {
	Snapshot    File                     `json:"-"`
	HalfLife    map[string]time.Duration `json:"half_life"` // by category
	RetireAfter time.Duration            `json:"retire_after"`
	Results     int                      `json:"results"`
	Embeddings  *Model                   `json:"-"`
	Reflect     bool                     `json:"reflect,omitempty"`
}

// A Compress fits a conversation to a budget of tokens.
type Compress struct {
	Preset     string `json:"preset,omitempty"`
	Budget     int    `json:"budget"` // 0 for the preset's own
	Limit      int    `json:"limit,omitempty"`
	Embeddings *Model `json:"-"`
	Place      string `json:"-"`
}

// plainTries is how often a part sends the model back, unless the spec says.
const plainTries = 2

// The parts with their defaults.
var (
	plainLoopBreaker = LoopBreaker{After: 1, Refusals: 2}
	plainIdleNudge   = IdleNudge{After: 2}
	plainCallCheck   = CallCheck{Repair: true, Tries: plainTries}
	plainBriefing    = Briefing{Learned: 6}
)

// switchedOn reports whether a part is named, and not switched off.
func switchedOn(part node) bool { return part.exists() && (!part.is(cue.BoolKind) || part.flag()) }

func readDays(n node) time.Duration { return time.Duration(n.float() * 24 * float64(time.Hour)) }

func readHarness(n node) (h Harness) {
	if part := n.get("loop_breaker"); switchedOn(part) {
		h.LoopBreaker = &LoopBreaker{
			After:    part.get("after").intOr(plainLoopBreaker.After),
			Refusals: part.get("refusals").intOr(plainLoopBreaker.Refusals),
			Exempt:   slices.Compact(slices.Sorted(slices.Values(part.get("exempt").words()))),
		}
	}
	if part := n.get("idle_nudge"); switchedOn(part) {
		h.IdleNudge = &IdleNudge{
			After: part.get("after").intOr(part.intOr(plainIdleNudge.After)),
			Text:  part.get("text").text(),
		}
	}
	if part := n.get("call_check"); switchedOn(part) {
		h.CallCheck = &CallCheck{
			Repair: !part.get("repair").exists() || part.get("repair").flag(),
			Tries:  part.get("tries").intOr(plainCallCheck.Tries),
		}
	}
	if part := n.get("lint"); switchedOn(part) {
		h.Lint = &Lint{
			Checker: readChecker(part),
			Tool:    part.get("tool").text(),
			Field:   part.get("field").text(),
			Tries:   part.get("tries").intOr(plainTries),
		}
	}
	if part := n.get("done_check"); switchedOn(part) {
		h.DoneCheck = &DoneCheck{Checker: readChecker(part), Tries: part.get("tries").intOr(plainTries)}
	}
	if part := n.get("briefing"); switchedOn(part) {
		h.Briefing = &Briefing{
			Objective: part.get("objective").text(),
			Done:      part.get("done").text(),
			Learned:   part.get("learned").intOr(plainBriefing.Learned),
		}
	}
	if part := n.get("memory"); switchedOn(part) {
		h.Memory = &Memory{
			Snapshot:    part.get("snapshot").file(),
			HalfLife:    map[string]time.Duration{},
			RetireAfter: readDays(part.get("retire_after")),
			Results:     part.get("results").intOr(0),
			Embeddings:  readEmbeddings(part.get("embeddings")),
			Reflect:     part.get("reflect").flag(),
		}
		for _, category := range part.get("half_life").fields() {
			h.Memory.HalfLife[category.name] = readDays(category)
		}
	}
	if part := n.get("compress"); switchedOn(part) {
		h.Compress = readCompress(part)
	}
	return h
}

func readChecker(n node) Checker {
	return Checker{
		Check:   n.get("check").argv(),
		Files:   n.get("files").paths(),
		Sandbox: readSandbox(n.get("sandbox")),
		Dir:     filepath.Dir(n.src.path),
		Place:   n.place(),
	}
}

func readCompress(n node) *Compress {
	if n.is(cue.StringKind) {
		return &Compress{Preset: n.text(), Place: n.place()}
	}
	c := &Compress{
		Preset:     n.get("preset").text(),
		Budget:     n.get("budget").intOr(0),
		Limit:      n.get("limit").intOr(0),
		Embeddings: readEmbeddings(n.get("embeddings")),
		Place:      n.place(),
	}
	if c.Budget == 0 && c.Preset == "" {
		n.get("budget").mistake("is missing").hint(`add budget: TOKENS, or a preset such as preset: "coder"`)
	}
	return c
}

func readEmbeddings(n node) *Model {
	if n.exists() && !n.get("endpoint").exists() && !n.get("launch").exists() {
		n.get("endpoint").mistake("is missing").hint(`add endpoint: "http://127.0.0.1:8081/v1", or launch`)
		return nil
	}
	return readModel(n)
}

// Embeddings are the models that its parts name.
func (h Harness) Embeddings() (models []*Model) {
	if h.Memory != nil && h.Memory.Embeddings != nil {
		models = append(models, h.Memory.Embeddings)
	}
	if h.Compress != nil && h.Compress.Embeddings != nil {
		models = append(models, h.Compress.Embeddings)
	}
	return models
}
