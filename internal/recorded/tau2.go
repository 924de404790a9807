package recorded

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

var tau2Format = format{
	name: "tau2", holds: isTau2, read: readTau2,
	ownFolders: []string{tau2Folder, "artifacts", "hallucination_discarded"},
}

const (
	// tau2Folder holds a file for each simulation, in the layout where the results do not.
	tau2Folder = "simulations"
	// tau2Judge judges assertions in natural language. It is a constant of tau2's, and its results do not name it.
	tau2Judge = "gpt-4.1-2025-04-14"
)

type tau2Results struct {
	Info struct {
		Trials      int                                  `json:"num_trials"`
		MaxSteps    any                                  `json:"max_steps"`
		MaxErrors   any                                  `json:"max_errors"`
		Speech      any                                  `json:"speech_complexity"`
		User        map[string]any                       `json:"user_info"`
		Agent       struct{ Implementation, LLM string } `json:"agent_info"`
		Environment struct {
			Domain string `json:"domain_name"`
		} `json:"environment_info"`
	}
	Tasks       []map[string]any
	Simulations []tau2Simulation
	Index       []struct{} `json:"simulation_index"`
}

type tau2Simulation struct {
	Task     any `json:"task_id"`
	Trial    int
	Ending   string `json:"termination_reason"`
	Cost     any    `json:"agent_cost"`
	Duration any
	Info     struct{ Error any }
	Reward   struct {
		Reward     any
		Basis      []string `json:"reward_basis"`
		Assertions []any    `json:"nl_assertions"`
	} `json:"reward_info"`
	Messages []tau2Message

	place string
}

type tau2Message struct {
	ID, Role, Requestor string
	Content             any
	Calls               []struct {
		ID, Name  string
		Arguments any
	} `json:"tool_calls"`
	Usage struct {
		Input  any `json:"prompt_tokens"`
		Output any `json:"completion_tokens"`
	}
}

func isTau2(f *file) bool {
	var info map[string]json.RawMessage
	return f.alone && f.has("tasks") && json.Unmarshal(f.first["info"], &info) == nil && info["num_trials"] != nil
}

// readTau2 leaves Started unknown, since tau2's times are of no known zone.
func readTau2(r *reading) error {
	var results tau2Results
	if err := decode(r.name, r.content, &results); err != nil {
		return err
	}
	simulations, err := results.simulations(r)
	if err != nil {
		return err
	}
	r.Model = results.Info.Agent.LLM
	r.Test = results.test()
	questions := results.questions()
	columns := map[string]CaseColumns{}
	for _, task := range results.Tasks {
		columns[spell(task["id"])] = r.caseColumns(task)
	}
	var trials []trial
	for _, s := range simulations {
		t, err := s.trial()
		if err != nil {
			return err
		}
		t.Question = questions[spell(s.Task)]
		t.Columns = columns[spell(s.Task)]
		trials = append(trials, t)
	}
	if slices.ContainsFunc(simulations, tau2Simulation.isJudged) {
		r.axes[rewardAxis] = verdict.Axis{Kind: cell.Judged}
		if sameModel(r.Model, tau2Judge) {
			r.selfJudged("tau2 has " + tau2Judge + " judge its assertions, and that is the agent's model")
		}
	}
	if err := addTrials(r, trials); err != nil || len(trials) == 0 {
		return err
	}
	if planned := max(len(questions)*results.Info.Trials, len(results.Index)); len(trials) < planned {
		r.cutShort(len(trials), planned)
	}
	for _, id := range slices.Sorted(maps.Keys(questions)) {
		r.lack(id, trials[0].Seed, "tau2 has no simulation of it")
	}
	return nil
}

// simulations returns those in the file, or else those in the folder beside it.
func (results tau2Results) simulations(r *reading) (found []tau2Simulation, err error) {
	for i, s := range results.Simulations {
		s.place = fmt.Sprintf("%s: simulation %d", r.name, i+1)
		found = append(found, s)
	}
	if len(found) > 0 {
		return found, nil
	}
	dir := filepath.Join(filepath.Dir(r.path), tau2Folder)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fault.At(r.name, "holds no simulations, and no folder of them can be read beside it").
			Hint("give the run's whole folder, with %s/", tau2Folder)
	}
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".json" || strings.HasPrefix(e.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, e.Name())
		s := tau2Simulation{place: text.Path(path)}
		if err := decodeFile(path, &s); err != nil {
			return nil, err
		}
		found = append(found, s)
	}
	return found, nil
}

// test covers the simulated user, the limits, and whether the agent was given the solution.
// The policy is left out, since it is the agent's prompt.
func (results tau2Results) test() string {
	info := results.Info
	user, _ := withoutNulls(info.User).(map[string]any)
	arguments, _ := user["llm_args"].(map[string]any)
	maps.DeleteFunc(arguments, func(name string, _ any) bool { return strings.HasPrefix(name, "api_") })
	givenSolution := strings.HasSuffix(info.Agent.Implementation, "_gt")
	return fingerprint(info.Environment.Domain, user, info.MaxSteps, info.MaxErrors, info.Speech, givenSolution)
}

// questions has a fingerprint for the id of each task.
func (results tau2Results) questions() map[string]string {
	questions := map[string]string{}
	for _, task := range results.Tasks {
		parts := []any{task["user_scenario"], task["ticket"], task["initial_state"], task["evaluation_criteria"]}
		questions[spell(task["id"])] = fingerprint(withoutNulls(parts))
	}
	return questions
}

func (s tau2Simulation) isJudged() bool {
	return len(s.Reward.Assertions) > 0 && slices.Contains(s.Reward.Basis, "NL_ASSERTION")
}

func (s tau2Simulation) trial() (trial, error) {
	t := trial{Cell: newCell(spell(s.Task), s.Trial+1), place: s.place} // trials count from 0, and seeds from 1
	if t.CaseID == "" {
		return t, fault.At(s.place, "the simulation has no task_id").Hint("restore the file that tau2 wrote")
	}
	t.cost = amount(s.Cost)
	t.seconds = amount(s.Duration)
	tools := map[string]string{}
	for _, m := range s.Messages {
		m.tell(&t, tools)
	}
	switch {
	case s.Ending == "user_stop", s.Ending == "agent_stop":
	case s.Ending == "agent_error", s.Ending == "timeout", isAgentError(s.Ending):
		t.agentFailed(s.Ending)
	default:
		t.setupFailed(strings.TrimSpace(s.Ending + " " + spell(s.Info.Error)))
	}
	return t, t.score(s.place, rewardAxis, s.Reward.Reward)
}

// tell keeps a message as events. The simulated user's tokens and its own tools are not the agent's.
func (m tau2Message) tell(t *trial, tools map[string]string) {
	switch {
	case m.Role == chat.User:
		t.say(chat.User, cell.Message, "", spell(m.Content))
	case m.Role == chat.Assistant:
		t.tokens += amount(m.Usage.Input) + amount(m.Usage.Output)
		t.say(chat.Assistant, cell.Message, "", spell(m.Content))
		for _, call := range m.Calls {
			tools[call.ID] = call.Name
			t.say(chat.Assistant, cell.ToolCall, call.Name, spell(call.Arguments))
		}
	case m.Role == chat.Result && m.Requestor != chat.User:
		t.say(chat.Result, cell.ToolResult, tools[m.ID], spell(m.Content))
	}
}
