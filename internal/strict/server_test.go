package strict

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryVendorHearsASoundConversationAlike(t *testing.T) {
	for _, vendor := range Vendors {
		want := []string{
			"system: Be brief.", "image " + picture, "user: Sum?",
			"thought hm", "assistant: So.", `call a add {"n":1}`, "call b add {}", "result a done", "result b done",
		}
		if vendor == Gemini {
			want = slices.Delete(want, 3, 4)
		}
		c := afterCalls(t, vendor)
		c.send()
		require.Empty(t, c.Refusals(), vendor)
		heard := c.Requests()[1]
		assert.Equal(t, want, heard.Lines, vendor)
		assert.Equal(t, []string{"add"}, heard.Tools, vendor)
	}
}

func TestAStreamPausesAfterEachEventAndEndsOnlyIfFinished(t *testing.T) {
	endings := map[string]string{"openai": "[DONE]", "responses": "response.completed", "anthropic": "message_stop"}
	for _, vendor := range Vendors {
		var events []string
		pause := func(_ context.Context, event string) { events = append(events, event) }
		c := opening(t, &Server{Vendor: vendor, Answer: InOrder(working), Pause: pause})
		c.edit("stream = true")
		got := c.send().Body.String()
		assert.Equal(t, strings.SplitAfter(got, "\n\n"), append(events, ""), vendor)

		ending := endings[vendor.API()]
		assert.Contains(t, events[len(events)-1], ending, vendor)
		assert.NotContains(t, string(c.Stream(Answer{Text: "So", Unfinished: true})), ending, vendor)
		failed := string(c.Stream(Answer{Text: "So", Error: &Error{Message: "it broke"}}))
		assert.Regexp(t, `(?s)"So".*it broke`, failed, vendor)
		assert.NotContains(t, failed, ending, vendor)
	}
}

func TestGeminiGivesItsWaitOnlyInTheBody(t *testing.T) {
	limited := InOrder(Answer{Error: &Error{Status: http.StatusTooManyRequests, Wait: 1500 * time.Millisecond}})
	got := opening(t, &Server{Vendor: Gemini, Answer: limited}).send()
	assert.Empty(t, got.Header().Get("Retry-After"))
	assert.Contains(t, got.Body.String(), `"retryDelay":"1.5s"`)

	got = opening(t, &Server{Vendor: Chat, Answer: limited}).send()
	assert.Equal(t, "1.5", got.Header().Get("Retry-After"))
}
