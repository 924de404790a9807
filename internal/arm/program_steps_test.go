package arm

import (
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
