package arm

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// callsNamed has a call for each word, which is TOOL or TOOL=ARGUMENTS.
func callsNamed(words string) []cell.Event {
	calls := []cell.Event{}
	for word := range strings.FieldsSeq(words) {
		tool, arguments, _ := strings.Cut(word, "=")
		calls = append(calls, cell.Event{Role: chat.Assistant, Type: cell.ToolCall, Tool: tool, Content: arguments})
	}
	return calls
}

func TestAServedCallNeverStandsForAnotherOfTheProgramsOwn(t *testing.T) {
	for _, c := range []struct{ shown, served, own string }{
		{"web_search search", "search", "web_search"},
		{"web_search mcp__scene__search", "search", "web_search"},
		{"search search", "search", "search"},
		{"web_search=1", "search=2", "web_search=1"},
		{"shop_search=2 shell", "search=2", "shell"},
		{"re_search", "search re_search", ""},
	} {
		own := []cell.Event{}
		for _, aside := range ownCalls(callsNamed(c.shown), callsNamed(c.served), nil) {
			own = append(own, aside.Event)
		}
		assert.Equal(t, callsNamed(c.own), own, c.shown)
	}
}

func TestAProgramsOwnCallsKeepTheirPlacesAmongTheServed(t *testing.T) {
	for _, c := range []struct {
		shown, served, want string
		unplaced            bool
	}{
		{"shell look", "look", "shell look", false},
		{"look shell", "look", "look shell", false},
		{"a mcp__s__look b c mcp__s__look d", "look look", "a look b c look d", false},
		{"shell", "look", "look shell", true},
	} {
		play := cell.Play{Events: callsNamed(c.served)}
		play.Asides = ownCalls(callsNamed(c.shown), play.Events, nil)
		assert.Equal(t, callsNamed(c.want), play.Transcript(), c.shown)
		assert.Equal(t, c.unplaced, play.Asides[0].Unplaced, c.shown)
	}
}

func TestALoadKeepsItsPlaceAmongTheCalls(t *testing.T) {
	call := func(tool string) []cell.Event {
		return []cell.Event{{Type: cell.ToolCall, Tool: tool, Content: "{}"}, {Type: cell.ToolResult, Tool: tool}}
	}
	asked := cell.Event{Role: "user", Type: cell.Message}
	ran := &cell.Play{
		Events: slices.Concat([]cell.Event{asked, asked}, call("mcp__shop__look"), call("Read"), call("mcp__shop__refund")),
		// One came with the question, one by the call of Read, and one at the end.
		SkillLoads: []cell.SkillLoad{{Before: 2}, {Before: 6}, {Before: 8}},
	}
	assert.Equal(t, []cell.SkillLoad{{Before: 0}, {Before: 4}, {Before: 6}}, loadsAmongSteps(ran))
	served := slices.Concat(call("look"), call("refund"))
	assert.Equal(t, []cell.SkillLoad{{Before: 0}, {Before: 2}, {Before: 4}}, loadsAmongServed(ran, served, nil))
}
