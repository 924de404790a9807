package recorded

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
)

var terminalBenchFormat = format{
	name: "terminal-bench", holds: isTerminalBench, read: readTerminalBench, ownsFolders: true,
}

type terminalBenchTrial struct {
	Name         string `json:"trial_name"`
	Task         string `json:"task_id"`
	Instruction  string
	Resolved     any    `json:"is_resolved"`
	Failure      string `json:"failure_mode"`
	Input        any    `json:"total_input_tokens"`
	Output       any    `json:"total_output_tokens"`
	Started      string `json:"trial_started_at"`
	AgentStarted string `json:"agent_started_at"`
	AgentEnded   string `json:"agent_ended_at"`
}

// terminalBenchRun is the run_metadata.json beside the results.
type terminalBenchRun struct {
	Dataset  string   `json:"dataset_name"`
	Version  string   `json:"dataset_version"`
	Model    string   `json:"model_name"`
	Started  string   `json:"start_time"`
	Tasks    []string `json:"task_ids"`
	Attempts int      `json:"n_attempts"`
}

// isTerminalBench leaves to the table's reader a file whose ids were chosen among its own columns.
func isTerminalBench(f *file) bool {
	chosen := slices.Contains([]string{"task_id", "trial_name"}, f.sel.column(caseColumn))
	return f.alone && f.has("results", "n_resolved", "n_unresolved") && !chosen
}

func readTerminalBench(r *reading) error {
	var file struct{ Results []terminalBenchTrial }
	if err := decode(r.name, r.content, &file); err != nil {
		return err
	}
	run, err := describeTerminalBench(r)
	if err != nil {
		return err
	}
	// A trial's name holds its attempt, and the file has them in the order in which they ended.
	slices.SortStableFunc(file.Results, func(a, b terminalBenchTrial) int { return cmp.Compare(a.Name, b.Name) })
	var trials []trial
	repeats := map[string]int{}
	for i, result := range file.Results {
		place := fmt.Sprintf("%s: trial %q", r.name, result.Name)
		if result.Task == "" || i > 0 && result.Name == file.Results[i-1].Name {
			return fault.At(place, "has no task_id, or appears twice").
				Hint("restore the file that terminal-bench wrote")
		}
		repeats[result.Task]++
		t, err := result.trial(place, repeats[result.Task])
		if err != nil {
			return err
		}
		trials = append(trials, t)
		r.Started = earliest(r.Started, isoTime(result.Started))
	}
	if err := addTrials(r, trials); err != nil {
		return err
	}
	if planned := len(run.Tasks) * run.Attempts; len(trials) < planned {
		r.cutShort(len(trials), planned)
	}
	for _, id := range run.Tasks {
		r.lack(id, 1, "terminal-bench has no trial of it")
	}
	return nil
}

// describeTerminalBench reads what the files beside the results say of the run.
func describeTerminalBench(r *reading) (run terminalBenchRun, err error) {
	metadata := filepath.Join(filepath.Dir(r.path), "run_metadata.json")
	if !isRegular(metadata) {
		r.note("with no run_metadata.json beside the results, the version of the tasks is unknown")
		return run, nil
	}
	if err := decodeFile(metadata, &run); err != nil {
		return run, err
	}
	var lock struct {
		Config map[string]any `json:"run_config"`
	}
	if path := filepath.Join(filepath.Dir(r.path), "tb.lock"); isRegular(path) {
		if err := decodeFile(path, &lock); err != nil {
			return run, err
		}
	}
	r.Model = run.Model
	r.Started = isoTime(run.Started)
	r.Test = fingerprint(run.Dataset, run.Version, cmp.Or(amount(lock.Config["global_timeout_multiplier"]), 1),
		lock.Config["global_agent_timeout_sec"], lock.Config["global_test_timeout_sec"])
	return run, nil
}

func (b terminalBenchTrial) trial(place string, seed int) (trial, error) {
	const axis = "is_resolved"
	t := trial{Cell: newCell(b.Task, seed), place: place}
	t.Question = fingerprint(b.Instruction)
	t.tokens = amount(b.Input) + amount(b.Output)
	t.seconds = secondsBetween(b.AgentStarted, b.AgentEnded)
	t.Reported[axis] = 0 // as the benchmark counts a trial whose tests gave no result
	b.Failure = tidy(b.Failure)
	switch {
	case slices.Contains([]string{"", "unset", "none"}, b.Failure) && b.Resolved != nil:
	// Tests hang, or print nothing that can be parsed, on what the agent left behind.
	case b.Failure == "test_timeout", b.Failure == "parse_error", isAgentError(b.Failure):
		t.agentFailed(b.Failure)
	// With no result of the tests, this name stands for a crash of the harness.
	case b.Failure == "unknown_agent_error" && b.Resolved != nil:
		t.agentFailed(b.Failure)
	default:
		t.setupFailed("the failure_mode is " + b.Failure)
	}
	return t, t.score(place, axis, b.Resolved)
}
