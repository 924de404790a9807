package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

type saying chat.Reply

func (s saying) Reply(context.Context, chat.Request) (chat.Reply, error) {
	s.Calls = []chat.Call{s.Calls[0]}
	return chat.Reply(s), nil
}

// checked gives the call as its tool would get it, and whether the model was sent the fix first.
func checked(t testing.TB, tools []chat.Tool, call chat.Call, finish chat.Finish) (_ chat.Call, blocked bool) {
	h, err := Load(specs.Harness{CallCheck: &specs.CallCheck{Repair: true, Tries: 1}})
	require.NoError(t, err)
	reply, err := h.ForCell(saying{Calls: []chat.Call{call}, Finish: finish}).Reply(t.Context(), chat.Request{Tools: tools, Log: func(a chat.Aside) { blocked = blocked || a.Bad }})
	require.NoError(t, err)
	return reply.Calls[0], blocked
}

var booking = []chat.Tool{{Name: "book_table", Parameters: json.RawMessage(`{"type": "object", "additionalProperties": false, "required": ["guests"], "properties": {
	"guests": {"type": "integer"}, "note": {"type": "string"}, "high_chair": {"type": "boolean"},
	"day": {"enum": ["monday", "friday"]}, "dishes": {"type": "array", "items": {"type": "string"}}}}`)}}

var repairs = map[string]string{
	`{"guests": "2"}`: `{"guests":2}`,
	`{"guests": 2, "note": 12345678901234567890}`:        `{"guests":2,"note":"12345678901234567890"}`,
	`{'guests': 2, 'note': 'it\'s "a" <b>, True: }',}`:   `{"guests":2,"note":"it's \"a\" <b>, True: }"}`,
	"```json\n{guests: 2, highChair: True}\n```":         `{"guests":2,"high_chair":true}`,
	`"{\"guests\": 2}"`:                                  `{"guests":2}`,
	`{"name": "book_table", "arguments": {"guests": 2}}`: `{"guests":2}`,
	`{"guests": 2, "day": "Friday", "note": null}`:       `{"day":"friday","guests":2}`,
	`{"guests": 2, "dishes": "soup"}`:                    `{"dishes":["soup"],"guests":2}`,
	`{"guests": 2, "dishes": "[\"soup\"]"`:               `{"dishes":["soup"],"guests":2}`,
	"{\"guests\": 2, \"note\": \"a\nb\"}":                `{"guests":2,"note":"a\nb"}`,
}

func TestWhatIsMechanicalIsRepaired(t *testing.T) {
	for written, want := range repairs {
		got, blocked := checked(t, booking, chat.Call{Name: "functions.bookTable", Arguments: written}, chat.Stopped)
		assert.Equal(t, chat.Call{Name: "book_table", Arguments: want}, got, written)
		assert.False(t, blocked, written)
	}
}

func TestNoValueIsGuessed(t *testing.T) {
	for _, written := range []string{
		`{}`, `{"guests": "two"}`, `{"guests": 2.5}`, `{"guests": 1 2}`, `{"guests": null}`, `{"guests": 2, "day": "fri"}`, `{"guests": 2, "window": true}`,
		`{"guests": 2, "note": "half a sent`, `{"guests": 2, "dishes": "soup, fish"}`, `{"guests": 2} {"guests": 3}`, `{"guests": 2, "Guests": 3}`,
		`{"guests": "1", "guests": "2"}`, `{"guests": 2, "dishes": ""}`, `{"guests": 2, "dishes": "None"}`, `{"guests": 2, "dishes": "a b"}`,
	} {
		got, blocked := checked(t, booking, chat.Call{Name: "book_table", Arguments: written}, chat.Stopped)
		assert.Equal(t, written, got.Arguments)
		assert.True(t, blocked, written)
	}
	_, blocked := checked(t, booking, chat.Call{Name: "book_table", Arguments: `{"guests": 1`}, chat.CutOff)
	assert.True(t, blocked, "it may have been 12")
}

func TestASchemaThatCannotBeReadBlocksNothing(t *testing.T) {
	odd := []chat.Tool{{Name: "t", Parameters: json.RawMessage(`{"properties": {"a": {"pattern": "(?<=x)y"}}}`)}}
	_, blocked := checked(t, odd, chat.Call{Name: "t", Arguments: `{"a": "xy"}`}, chat.Stopped)
	assert.False(t, blocked)
}

func FuzzRepair(f *testing.F) {
	for written := range repairs {
		f.Add(written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		got, blocked := checked(t, booking, chat.Call{Name: "book_table", Arguments: written}, chat.Stopped)
		if again, _ := checked(t, booking, got, chat.Stopped); blocked {
			require.Equal(t, written, got.Arguments)
		} else {
			require.Equal(t, got, again)
			require.True(t, json.Valid([]byte(got.Arguments)))
		}
	})
}

// strict is the schema of an object with exactly these fields, which are strings unless a schema follows "=".
func strict(fields ...string) string {
	var properties, required []string
	for _, field := range fields {
		name, schema, given := strings.Cut(field, "=")
		if !given {
			schema = `{"type": "string"}`
		}
		properties, required = append(properties, fmt.Sprintf("%q: %s", name, schema)), append(required, fmt.Sprintf("%q", name))
	}
	return fmt.Sprintf(`{"type": "object", "additionalProperties": false, "properties": {%s}, "required": [%s]}`, strings.Join(properties, ","), strings.Join(required, ","))
}

func airline() (tools []chat.Tool) {
	const (
		date, amount = `date={"type": "string", "pattern": "^\\d{4}-\\d\\d-\\d\\d$"}`, `amount={"type": "number"}`
		cabin        = `cabin={"enum": ["basic_economy", "economy", "business"]}`
		bags, paid   = `total_baggages={"type": "integer"}`, `nonfree_baggages={"type": "integer"}`
	)
	list := func(name string, fields ...string) string {
		// An item may say more than it must.
		return name + `={"type": "array", "items": ` + strings.Replace(strict(fields...), "false", "true", 1) + "}"
	}
	flights, passengers := list("flights", "flight_number", date), list("passengers", "first_name", "last_name", "dob")
	for name, fields := range map[string][]string{
		"book_reservation": {
			"user_id", "origin", "destination", `flight_type={"enum": ["one_way", "round_trip"]}`, cabin, flights, passengers,
			list("payment_methods", "payment_id", amount), bags, paid, `insurance={"enum": ["yes", "no"]}`,
		},
		"calculate": {"expression"}, "think": {"thought"}, "list_all_airports": {}, "transfer_to_human_agents": {"summary"},
		"cancel_reservation": {"reservation_id"}, "get_reservation_details": {"reservation_id"}, "get_user_details": {"user_id"},
		"search_direct_flight": {"origin", "destination", date}, "search_onestop_flight": {"origin", "destination", date},
		"send_certificate":              {"user_id", amount},
		"update_reservation_baggages":   {"reservation_id", bags, paid, "payment_id"},
		"update_reservation_flights":    {"reservation_id", cabin, flights, "payment_id"},
		"update_reservation_passengers": {"reservation_id", passengers},
	} {
		tools = append(tools, chat.Tool{Name: name, Parameters: json.RawMessage(strict(fields...))})
	}
	return tools
}

func TestNoCallOfThePublishedTrajectoriesIsBlockedOrChanged(t *testing.T) {
	data := os.Getenv("MASTERWORK_DATA")
	if data == "" {
		require.Empty(t, os.Getenv("MASTERWORK_NO_SKIP"), "MASTERWORK_DATA is not set")
		t.Skip("set MASTERWORK_DATA to the folder of public data")
	}
	raw, err := os.ReadFile(filepath.Join(data, "tau-bench", "gpt-4o-airline.json"))
	require.NoError(t, err)
	var runs []struct {
		Traj []struct {
			Calls []struct{ Function chat.Call } `json:"tool_calls"`
		}
	}
	require.NoError(t, json.Unmarshal(raw, &runs))
	tools, calls := airline(), 0
	for _, run := range runs {
		for _, turn := range run.Traj {
			for _, c := range turn.Calls {
				got, blocked := checked(t, tools, c.Function, chat.Stopped)
				require.Equal(t, c.Function, got)
				require.False(t, blocked, c.Function)
				// The schemas do bite.
				_, blocked = checked(t, tools, chat.Call{Name: got.Name, Arguments: `{"other": 1}`}, chat.Stopped)
				require.True(t, blocked)
				calls++
			}
		}
	}
	require.Equal(t, 1164, calls)
}
