package recorded

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// rewardAxis is what Harbor and both tau benchmarks call their score.
const rewardAxis = "reward"

// A harborTrial is the result.json of one trial's folder.
type harborTrial struct {
	harborStep
	Version  int    `json:"schema_version"`
	Name     string `json:"trial_name"`
	Task     string `json:"task_name"`
	Checksum string `json:"task_checksum"`
	Source   string // the dataset
	Started  string `json:"started_at"`
	Config   map[string]any
	Agent    struct {
		Name  string
		Model struct{ Name string } `json:"model_info"`
	} `json:"agent_info"`
	Verifier struct{ Rewards map[string]any } `json:"verifier_result"`
	Steps    []harborStep                     `json:"step_results"`

	place, dir string // dir is empty for a trial that the job's own file holds
}

// A harborStep is what a trial records of the agent's work, once or for each step of its task.
type harborStep struct {
	Step  string `json:"step_name"`
	Usage struct {
		Input  any `json:"n_input_tokens"`
		Output any `json:"n_output_tokens"`
		Cost   any `json:"cost_usd"`
	} `json:"agent_result"`
	Exception *struct {
		Type    string `json:"exception_type"`
		Message string `json:"exception_message"`
	} `json:"exception_info"`
	Execution struct {
		Started  string `json:"started_at"`
		Finished string `json:"finished_at"`
	} `json:"agent_execution"`
}

func readHarborTrial(path string) (harborTrial, error) {
	h := harborTrial{place: text.Path(path), dir: filepath.Dir(path)}
	if err := decodeFile(path, &h); err != nil {
		return h, err
	}
	if h.Version > 1 {
		return h, fault.Newer(h.place, h.Version, 1)
	}
	return h, nil
}

// rewardNames are those that any of the trials has.
func rewardNames(trials []harborTrial) []string {
	rewards := map[string]any{}
	for _, t := range trials {
		maps.Copy(rewards, t.Verifier.Rewards)
	}
	return slices.Sorted(maps.Keys(rewards))
}

// mainReward is the one that says whether a task was solved, or "" if that is unknown.
func mainReward(names []string) string {
	switch {
	case len(names) == 1:
		return names[0]
	case len(names) == 0, slices.Contains(names, rewardAxis):
		return rewardAxis
	}
	return ""
}

func (h harborTrial) trial(id string, seed int, main string) (trial, error) {
	t := trial{Cell: newCell(id, seed), place: h.place}
	if h.Task == "" {
		return t, fault.At(h.place, "has no task_name, so it is not a trial's result").
			Hint("restore the file, or move it out of the job's folder")
	}
	t.Question = h.Checksum
	for _, name := range slices.Sorted(maps.Keys(h.Verifier.Rewards)) {
		if err := t.score(h.place, name, h.Verifier.Rewards[name]); err != nil {
			return t, err
		}
	}
	for _, step := range h.work() {
		t.tokens += amount(step.Usage.Input) + amount(step.Usage.Output)
		t.cost += amount(step.Usage.Cost)
		t.seconds += secondsBetween(step.Execution.Started, step.Execution.Finished)
	}
	h.blame(&t.Cell)
	if t.agentError != "" && len(t.Reported) == 0 && main != "" {
		t.Reported[main] = 0 // the agent left nothing to grade
	}
	return t, nil
}

// work is the trial's steps, or the trial itself if its task has none.
func (h harborTrial) work() []harborStep {
	if len(h.Steps) > 0 {
		return h.Steps
	}
	return []harborStep{h.harborStep}
}

// blame says whose each of the trial's errors was.
func (h harborTrial) blame(c *Cell) {
	for _, step := range append([]harborStep{h.harborStep}, h.Steps...) {
		e := step.Exception
		if e == nil {
			continue
		}
		message := e.Type + ": " + e.Message
		// A command that fails as the agent is installed raises the same error as the agent's own does.
		if !isAgentError(e.Type) || !h.agentRan() {
			c.setupFailed(message)
			return
		}
		c.agentFailed(message)
	}
}

func (h harborTrial) agentRan() bool {
	started := func(step harborStep) bool { return step.Execution.Started != "" }
	return len(h.Verifier.Rewards) > 0 || slices.ContainsFunc(h.work(), started)
}

// trajectories are the files in which the agent may have recorded its work.
func (h harborTrial) trajectories() (paths []string) {
	for _, step := range h.work() {
		inside := filepath.Join("agent", "trajectory.json")
		if step.Step != "" {
			inside = filepath.Join("steps", step.Step, inside)
		}
		if path := filepath.Join(h.dir, inside); h.dir != "" && filepath.IsLocal(inside) && isRegular(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (h harborTrial) dataset() string { return cmp.Or(h.Source, "adhoc") }

// evalsKey is the name under which the job's totals count the trial.
func (h harborTrial) evalsKey() string {
	if h.Agent.Model.Name == "" {
		return h.Agent.Name + "__" + h.dataset()
	}
	return h.Agent.Name + "__" + h.Agent.Model.Name + "__" + h.dataset()
}

// settings is alike for the trials of one agent. It is a hash, since the settings may hold a key.
func (h harborTrial) settings() string {
	agent, _ := withoutNulls(h.Config["agent"]).(map[string]any)
	delete(agent, "n_concurrent")
	delete(agent, "concurrency_group")
	return fingerprint(agent)
}

// harborLimits are the settings with which a job changes its tasks: their time, machine, user and verifier.
var harborLimits = [][]string{
	{"agent_timeout_multiplier"}, {"verifier_timeout_multiplier"},
	{"agent", "override_timeout_sec"}, {"agent", "max_timeout_sec"},
	{"environment", "override_cpus"}, {"environment", "override_memory_mb"}, {"environment", "override_gpus"},
	{"user_agent", "name"}, {"user_agent", "model_name"},
	{"verifier", "override_timeout_sec"}, {"verifier", "max_timeout_sec"}, {"verifier", "import_path"},
}

func (h harborTrial) test() string {
	limits := []any{cmp.Or(amount(h.Config["timeout_multiplier"]), 1)}
	for _, keys := range harborLimits {
		limits = append(limits, dig(h.Config, keys...))
	}
	return fingerprint(limits)
}
