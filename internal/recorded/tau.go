package recorded

import (
	"cmp"
	"fmt"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

var tauFormat = format{name: "tau-bench", holds: isTau, read: readTau}

// isTau leaves to the table's reader a file whose ids were chosen.
func isTau(f *file) bool {
	return f.has("task_id", "reward", "trial") && !f.isRow()
}

func readTau(r *reading) error {
	rows, err := table.ParseJSON(r.name, r.content, table.Options{Columns: []string{"task_id"}})
	if err != nil {
		return err
	}
	for _, row := range rows {
		trial, numbered := number(row.Values["trial"])
		if !numbered || row.Values["task_id"] == nil {
			return fault.At(row.Place, "the result has no task_id or no trial").
				Hint("restore the file that tau-bench wrote")
		}
		c := newCell(spell(row.Values["task_id"]), int(trial)+1) // trials count from 0, and seeds from 1
		if instruction := dig(row.Values, "info", "task", "instruction"); instruction != nil {
			c.Question = fingerprint(instruction)
		}
		c.Columns = r.caseColumns(dig(row.Values, "info", "task"))
		// The benchmark gives 0 for a crash of its own.
		if crash := dig(row.Values, "info", "error"); crash != nil {
			c.Reason = fmt.Sprint("error: ", text.Head(spell(crash), 200))
		}
		turns, _ := row.Values["traj"].([]any)
		c.conversation(turns)
		if err := cmp.Or(c.score(row.Place, rewardAxis, row.Values["reward"]), r.add(row.Place, c)); err != nil {
			return err
		}
	}
	return nil
}

// conversation keeps chat messages as events.
func (c *Cell) conversation(turns []any) {
	for _, turn := range turns {
		e := cell.Event{Role: spell(dig(turn, "role")), Type: cell.Message, Content: spell(dig(turn, "content"))}
		if e.Role == "tool" {
			e.Type = cell.ToolResult
			e.Tool = spell(dig(turn, "name"))
		} else if e.Role == "assistant" && e.Content != "" {
			c.Text = e.Content
		}
		if e.Type == cell.ToolResult || e.Content != "" && e.Role != "system" {
			c.Events = append(c.Events, e)
		}
		calls, _ := dig(turn, "tool_calls").([]any)
		for _, call := range calls {
			c.Events = append(c.Events, cell.Event{
				Role:    e.Role,
				Type:    cell.ToolCall,
				Tool:    spell(dig(call, "function", "name")),
				Content: spell(dig(call, "function", "arguments")),
			})
		}
	}
}
