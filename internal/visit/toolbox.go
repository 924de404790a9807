package visit

import (
	"context"
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// A ToolSet is a world, or one MCP server.
type ToolSet interface {
	Tools() []chat.Tool
	// Budget is how many calls a cell may make to it.
	Budget() int
	// Call takes one of its own tools, and the arguments as the arm wrote them.
	Call(ctx context.Context, tool, arguments string) (cell.Outcome, error)
}

// strayCalls is the budget of a visit that has no tools, so that an arm which calls some anyway comes to an end.
const strayCalls = 10

// A toolbox leads each call to the set that has its tool, and counts it against that set's budget.
// A call to an unknown tool counts against the first set's.
type toolbox struct {
	all  []chat.Tool
	sets []ToolSet
	// setOf has each tool's place among the sets, and left the calls that each set still takes.
	setOf map[string]int
	left  []int
}

func newToolbox(sets []ToolSet) *toolbox {
	t := &toolbox{sets: sets, setOf: map[string]int{}}
	for n, set := range sets {
		t.left = append(t.left, set.Budget())
		for _, tool := range set.Tools() {
			t.all = append(t.all, tool)
			t.setOf[tool.Name] = n
		}
	}
	if len(sets) == 0 {
		t.left = []int{strayCalls}
	}
	return t
}

func (t *toolbox) isSpent(tool string) bool { return t.left[t.setOf[tool]] == 0 }

func (t *toolbox) firstIsSpent() bool { return t.left[0] == 0 }

func (t *toolbox) call(ctx context.Context, tool, arguments string) (cell.Outcome, error) {
	n, known := t.setOf[tool]
	t.left[n]--
	if known {
		return t.sets[n].Call(ctx, tool, arguments)
	}
	const complaint = "Error: there is no tool named %q. The tools are: %s."
	names := strings.Join(chat.ToolNames(t.all), ", ")
	return cell.Outcome{Reply: fmt.Sprintf(complaint, text.Head(tool, 100), names), Bad: true}, nil
}
