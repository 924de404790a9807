package recorded

import "github.com/masterwork/masterwork/internal/text"

// agentFailed says that the cell ended in an error of the agent's own, such as a timeout or a limit.
// The source's score stands, since leaving it out would erase a bad outcome. With no score, the cell is missing.
func (c *Cell) agentFailed(message string) { c.agentError = text.Head(message, 200) }

// setupFailed says that the cell ended in an error that is not known to be the agent's, so it is missing.
// Give it the source's score all the same, which then counts in the source's own mean and nowhere else.
func (c *Cell) setupFailed(message string) { c.Reason = "error: " + text.Head(message, 200) }

// noteAgentErrors says how many scores stand beside an error.
func (r *reading) noteAgentErrors() {
	var failed []Cell
	for _, c := range r.Cells {
		if c.agentError != "" && c.Reason == "" {
			failed = append(failed, c)
		}
	}
	if len(failed) > 0 {
		r.note("the source's score is kept in %s where the agent itself failed; the first is case %q: %s",
			text.Count(len(failed), "cell"), failed[0].CaseID, failed[0].agentError)
	}
}
