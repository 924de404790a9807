package recorded

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// An atifTrajectory is an agent's work in Harbor's Agent Trajectory Interchange Format.
type atifTrajectory struct {
	Version string `json:"schema_version"`
	Steps   []atifStep
	Totals  struct {
		Input  any `json:"total_prompt_tokens"`
		Output any `json:"total_completion_tokens"`
		Cost   any `json:"total_cost_usd"`
	} `json:"final_metrics"`
	Continued string           `json:"continued_trajectory_ref"`
	Subagents []atifTrajectory `json:"subagent_trajectories"`
}

type atifStep struct {
	Source    string
	Message   any
	Reasoning string `json:"reasoning_content"`
	Copied    bool   `json:"is_copied_context"`
	Calls     []struct {
		ID        string `json:"tool_call_id"`
		Name      string `json:"function_name"`
		Arguments any
	} `json:"tool_calls"`
	Observation struct {
		Results []struct {
			Call      string `json:"source_call_id"`
			Content   any
			Subagents []struct {
				Path string `json:"trajectory_path"`
			} `json:"subagent_trajectory_ref"`
		}
	}
	Metrics struct {
		Input  any `json:"prompt_tokens"` // with the cached ones
		Output any `json:"completion_tokens"`
		Cost   any `json:"cost_usd"`
	}
}

// An atifWork gathers an agent's work from the files that hold it.
type atifWork struct {
	// own has the agent's events. Those of its subagents count too, or handing work on would pass for less work.
	own, delegated Cell
	seen           map[string]bool
	// Some agents count only in each step, and some only in the totals.
	tokens, cost           float64
	totalTokens, totalCost float64
}

// follow gives a trial the events of its trajectories, and their tokens and cost if it has none.
// After an error it has none of them, since a part would pass for the whole.
func (t *trial) follow(paths []string) error {
	w := atifWork{seen: map[string]bool{}}
	for _, path := range paths {
		if err := w.read(path, &w.own); err != nil {
			return err
		}
	}
	t.Text = w.own.Text
	t.Events = slices.Concat(w.own.Events, w.delegated.Events)
	t.tokens = cmp.Or(t.tokens, max(w.tokens, w.totalTokens))
	t.cost = cmp.Or(t.cost, max(w.cost, w.totalCost))
	return nil
}

func (w *atifWork) read(path string, into *Cell) error {
	if w.seen[path] {
		return nil
	}
	w.seen[path] = true
	var trajectory atifTrajectory
	if err := decodeFile(path, &trajectory); err != nil {
		return err
	}
	if !strings.HasPrefix(trajectory.Version, "ATIF-v1.") {
		return fault.At(text.Path(path), "is not a trajectory in version 1 of ATIF")
	}
	return w.take(trajectory, path, into)
}

// readBeside reads a file that the trajectory at path names. Agents give its name, or its path in their container.
func (w *atifWork) readBeside(path, named string, into *Cell) error {
	if !filepath.IsLocal(named) {
		named = filepath.Base(named)
	}
	return w.read(filepath.Join(filepath.Dir(path), named), into)
}

func (w *atifWork) take(trajectory atifTrajectory, path string, into *Cell) error {
	if len(into.Events) > 0 || into == &w.delegated {
		into.say(chat.User, cell.Episode, "", "") // each trajectory has a context of its own
	}
	totals := trajectory.Totals
	w.totalTokens = max(w.totalTokens, amount(totals.Input)+amount(totals.Output))
	w.totalCost = max(w.totalCost, amount(totals.Cost))
	var subagents []string
	for _, step := range trajectory.Steps {
		if step.Copied {
			continue
		}
		step.tell(into)
		w.tokens += amount(step.Metrics.Input) + amount(step.Metrics.Output)
		w.cost += amount(step.Metrics.Cost)
		subagents = append(subagents, step.subagentFiles()...)
	}
	if trajectory.Continued != "" {
		if err := w.readBeside(path, trajectory.Continued, into); err != nil {
			return err
		}
	}
	for _, subagent := range trajectory.Subagents {
		if err := w.take(subagent, path, &w.delegated); err != nil {
			return err
		}
	}
	for _, named := range subagents {
		if err := w.readBeside(path, named, &w.delegated); err != nil {
			return err
		}
	}
	return nil
}

// tell keeps a step as events. The system's steps are no part of the work.
func (s atifStep) tell(c *Cell) {
	if s.Source == "user" {
		c.say(chat.User, cell.Message, "", atifText(s.Message))
	}
	if s.Source != "agent" {
		return
	}
	c.say(chat.Assistant, cell.Reasoning, "", s.Reasoning)
	c.say(chat.Assistant, cell.Message, "", atifText(s.Message))
	tools := map[string]string{}
	for _, call := range s.Calls {
		tools[call.ID] = call.Name
		c.say(chat.Assistant, cell.ToolCall, call.Name, spell(call.Arguments))
	}
	for _, result := range s.Observation.Results {
		c.say(chat.Result, cell.ToolResult, tools[result.Call], atifText(result.Content))
	}
}

func (s atifStep) subagentFiles() (paths []string) {
	for _, result := range s.Observation.Results {
		for _, subagent := range result.Subagents {
			if subagent.Path != "" {
				paths = append(paths, subagent.Path)
			}
		}
	}
	return paths
}

// atifText reads a text, or the text among a list of parts.
func atifText(content any) string {
	parts, listed := content.([]any)
	if !listed {
		return spell(content)
	}
	var texts []string
	for _, part := range parts {
		if dig(part, "type") == "text" {
			texts = append(texts, spell(dig(part, "text")))
		}
	}
	return strings.Join(texts, "\n")
}
