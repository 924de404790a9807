package logs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
)

// openCalls are Codex's calls that have no result yet. A result does not say whether its call succeeded,
// but an event between the two may.
type openCalls []Event

// see remembers a call, or marks its result as failed.
func (open *openCalls) see(e *Event) {
	const most = 128 // some calls never get a result
	switch e.Type {
	case cell.ToolCall:
		*open = append((*open)[max(0, len(*open)-most):], Event{CallID: e.CallID, Tool: e.Tool})
	case cell.ToolResult:
		if i := open.find(e.CallID); i >= 0 {
			e.Failed = e.Failed || (*open)[i].Failed
			*open = slices.Delete(*open, i, i+1)
		}
	}
}

func (open *openCalls) find(id string) int {
	return slices.IndexFunc(*open, func(c Event) bool { return c.CallID == id })
}

// ended takes an event, which may tell how a command, a patch or another piece of a call's work ended.
func (open *openCalls) ended(event *codexItem) {
	if len(*open) == 0 {
		return
	}
	if inner := new(codexItem); event.Item != nil && decode(event.Item, inner) == nil {
		event = inner
	}
	if plain(event.Status) != "failed" || plain(event.Source) == "user_shell" {
		return
	}
	if i := open.find(cmp.Or(event.CallID, plain(event.ID))); i >= 0 {
		(*open)[i].Failed = true
		return
	}
	// What a script of the exec tool does has an id of its own. The wait tool lets such a script go on.
	for i, c := range slices.Backward(*open) {
		if c.Tool == "exec" || c.Tool == "wait" {
			(*open)[i].Failed = true
			return
		}
	}
}

var (
	exitLine  = regexp.MustCompile(`^(?:(?:Chunk ID|Wall time): .*\n)*(?:Exit code:|Process exited with code) -?[1-9]`)
	exitField = regexp.MustCompile(`"metadata": ?\{\s*"exit_code": ?-?[1-9]`)
)

// exitedBadly goes by the output's text, which is all that older rollouts have.
func exitedBadly(output string) bool {
	if strings.HasPrefix(output, "{") {
		return exitField.MatchString(output[max(0, len(output)-200):])
	}
	return strings.HasPrefix(output, "Script failed\n") || exitLine.MatchString(output[:min(len(output), 200)])
}
