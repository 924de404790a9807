package recorded

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
)

var harborFormat = format{name: "Harbor", holds: isHarbor, read: readHarbor, ownsFolders: true}

// A harborJob is the result.json of a job's folder. Each trial has its own, in a folder below.
type harborJob struct {
	Version int `json:"schema_version"`
	Planned int `json:"n_total_trials"`
	Stats   struct {
		Retries int `json:"n_retries"`
		Evals   map[string]struct{ Metrics []map[string]any }
	}
	// Trials are usually left out of the file.
	Trials []harborTrial `json:"trial_results"`
}

func isHarbor(f *file) bool {
	return f.alone && (f.has("n_total_trials", "stats") || isHarborTrial(f))
}

func isHarborTrial(f *file) bool { return f.has("task_name", "trial_name", "task_checksum") }

func readHarbor(r *reading) error {
	job, err := readHarborJob(r)
	if err != nil {
		return err
	}
	if len(job.Trials) < job.Planned {
		r.cutShort(len(job.Trials), job.Planned)
	}
	if job.Stats.Retries > 0 {
		noteHarborRetries(r, job.Stats.Retries)
	}
	own, err := harborArm(r, job.Trials)
	if err != nil {
		return err
	}
	r.Model = own[0].Agent.Model.Name
	r.Test = own[0].test()
	reward := mainReward(rewardNames(own))
	job.declareMean(r, own, reward)

	severalDatasets := slices.ContainsFunc(job.Trials, func(t harborTrial) bool { return t.Source != own[0].Source })
	var trials []trial
	var unread []error
	repeats := map[string]int{}
	for _, h := range own {
		id := h.Task
		if severalDatasets {
			id = h.dataset() + "/" + id
		}
		repeats[id]++
		t, err := h.trial(id, repeats[id], reward)
		if err != nil {
			return err
		}
		if err := t.follow(h.trajectories()); err != nil {
			unread = append(unread, err)
		}
		t.Columns = r.caseColumns(oneColumn("dataset", h.Source))
		trials = append(trials, t)
		r.Started = earliest(r.Started, isoTime(h.Started))
		r.Replayed = r.Replayed || h.Config["source_trial"] != nil
	}
	if len(unread) > 0 {
		r.note("the trajectory of %s cannot be read, so its events are unknown: %s",
			text.Count(len(unread), "trial"), text.Head(unread[0].Error(), 300))
	}
	if r.Replayed {
		r.note("the job graded earlier trials again, so the agent's work is older than the job")
	}
	return addTrials(r, trials)
}

// readHarborJob returns a job with at least one trial. The trials are in the order in which they began.
func readHarborJob(r *reading) (job harborJob, err error) {
	if isHarborTrial(r.file) {
		only, err := readHarborTrial(r.path)
		return harborJob{Trials: []harborTrial{only}}, err
	}
	if err := decode(r.name, r.content, &job); err != nil {
		return job, err
	}
	if job.Version > 1 {
		return job, fault.Newer(r.name, job.Version, 1)
	}
	for i := range job.Trials {
		job.Trials[i].place = fmt.Sprintf("%s: trial %d", r.name, i+1)
	}
	inFolders, err := readHarborTrials(filepath.Dir(r.path))
	if err != nil {
		return job, err
	}
	if len(inFolders) > 0 {
		job.Trials = inFolders
	}
	if len(job.Trials) == 0 {
		return job, fault.At(r.name, "has a Harbor job's totals, which cannot be paired, and no trial is beside it").
			Hint("give the job's whole folder, with the result.json in each trial's folder")
	}
	slices.SortFunc(job.Trials, func(a, b harborTrial) int {
		return cmp.Or(isoTime(a.Started).Compare(isoTime(b.Started)), cmp.Compare(a.Name, b.Name))
	})
	return job, nil
}

func readHarborTrials(dir string) (trials []harborTrial, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	places := map[string]string{}
	for _, e := range entries {
		path := filepath.Join(dir, e.Name(), "result.json")
		if strings.HasPrefix(e.Name(), ".") || !isRegular(path) {
			continue
		}
		t, err := readHarborTrial(path)
		if err != nil {
			return nil, err
		}
		if first, twice := places[t.Name]; twice {
			return nil, fault.At(t.place, "the trial %q appears twice, first at %s", t.Name, first).
				Hint("remove the copy")
		}
		places[t.Name] = t.place
		trials = append(trials, t)
	}
	return trials, nil
}

// harborArm returns the trials of one agent. Two agents of a job may differ in their settings alone.
func harborArm(r *reading, trials []harborTrial) ([]harborTrial, error) {
	byAgent := map[[2]string][]harborTrial{}
	for _, t := range trials {
		agent := [2]string{strings.TrimSpace(t.Agent.Name + " " + t.Agent.Model.Name), t.settings()}
		byAgent[agent] = append(byAgent[agent], t)
	}
	var names []string
	arms := map[string][]harborTrial{}
	inOrder := func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }
	for _, agent := range slices.SortedFunc(maps.Keys(byAgent), inOrder) {
		name := agent[0]
		for other := range byAgent {
			if other[0] == agent[0] && other != agent {
				name = agent[0] + " " + agent[1]
			}
		}
		names = append(names, name)
		arms[name] = byAgent[agent]
	}
	name, err := r.armByPart(names, func(name string) []string {
		agent := arms[name][0].Agent
		return []string{agent.Name, agent.Model.Name}
	})
	return arms[name], err
}

// declareMean takes the job's mean where it is of just these trials. Versions differ in how they count an error.
func (job harborJob) declareMean(r *reading, own []harborTrial, reward string) {
	key := own[0].evalsKey()
	elsewhere := func(t harborTrial) bool { return t.evalsKey() != key }
	counted := slices.DeleteFunc(slices.Clone(job.Trials), elsewhere)
	if len(counted) != len(own) || slices.ContainsFunc(own, elsewhere) {
		return
	}
	// A job with several rewards has no metric of this name.
	for _, metric := range job.Stats.Evals[key].Metrics {
		if mean, stated := number(metric["mean"]); stated {
			r.means.declare(reward, mean)
		}
	}
}

// noteHarborRetries stamps a job that may have replaced an agent's own failure with a new draw.
func noteHarborRetries(r *reading, retries int) {
	r.note("Harbor played a trial again after an error %s, and kept only the last draw", text.Count(retries, "time"))
	r.Departure = unfairRetries(filepath.Join(filepath.Dir(r.path), "config.json"))
	if r.Departure != "" {
		r.stamp(stamp.Nonstandard)
		r.note("%s", r.Departure)
	}
}

// unfairRetries says why a job's config does not show that the agent's commonest failures stand, or returns "".
func unfairRetries(path string) string {
	var config struct{ Retry map[string]any }
	if decodeFile(path, &config) != nil {
		return "trials were retried, and without the job's config.json it is unknown for which errors"
	}
	excluded, changed := config.Retry["exclude_exceptions"]
	spared, _ := excluded.([]any)
	only, limited := config.Retry["include_exceptions"].([]any)
	for _, name := range []any{"AgentTimeoutError", "NonZeroAgentExitCodeError"} {
		if changed && !slices.Contains(spared, name) && (!limited || slices.Contains(only, name)) {
			return fmt.Sprintf("the job retries %s, which is the agent's own failure", name)
		}
	}
	return ""
}
