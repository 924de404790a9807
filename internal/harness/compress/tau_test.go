package compress_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/compress"
)

// tauSettings' budget is less than the system text, so every request is made as small as it safely can be.
var tauSettings = compress.Settings{Budget: 1000}

// An exchange is one request to the model, and what it replied.
type exchange struct {
	request []chat.Message
	reply   chat.Message
}

func tauExchanges(tb testing.TB) (exchanges []exchange) {
	tb.Helper()
	data := os.Getenv("MASTERWORK_DATA")
	if data == "" {
		require.Empty(tb, os.Getenv("MASTERWORK_NO_SKIP"), "MASTERWORK_DATA is not set")
		tb.Skip("set MASTERWORK_DATA to the folder of public data")
	}
	raw, err := os.ReadFile(filepath.Join(data, "tau-bench", "gpt-4o-airline.json"))
	require.NoError(tb, err)
	var runs []struct {
		Traj []struct {
			Role, Content string
			CallID        string `json:"tool_call_id"`
			Calls         []struct {
				ID       string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
	}
	require.NoError(tb, json.Unmarshal(raw, &runs))
	for _, run := range runs {
		var messages []chat.Message
		for _, turn := range run.Traj {
			m := chat.Message{Role: turn.Role, Content: turn.Content, CallID: turn.CallID}
			for _, c := range turn.Calls {
				m.Calls = append(m.Calls, chat.Call{ID: c.ID, Name: c.Function.Name, Arguments: c.Function.Arguments})
			}
			if m.Role == chat.Assistant {
				exchanges = append(exchanges, exchange{slices.Clip(messages), m})
			}
			messages = append(messages, m)
		}
	}
	require.Len(tb, exchanges, 2454)
	return exchanges
}

// leaves are the strings and numbers in a call's arguments.
func leaves(arguments string) (found []string) {
	var walk func(any)
	walk = func(v any) {
		switch v := v.(type) {
		case map[string]any:
			for _, item := range v {
				walk(item)
			}
		case []any:
			for _, item := range v {
				walk(item)
			}
		case string, json.Number:
			found = append(found, fmt.Sprint(v))
		}
	}
	var v any
	decoder := json.NewDecoder(strings.NewReader(arguments))
	if decoder.UseNumber(); decoder.Decode(&v) == nil {
		walk(v)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// shows reports whether a value is in a text or in a call's arguments, and not as part of a longer word.
func shows(messages []chat.Message, value string) bool {
	inWord := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	in := func(text string) bool {
		for from := 0; value != ""; from++ {
			at := strings.Index(text[from:], value)
			if at < 0 {
				break
			}
			if from += at; !inWord(utf8.DecodeLastRuneInString(text[:from])) && !inWord(utf8.DecodeRuneInString(text[from+len(value):])) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(messages, func(m chat.Message) bool {
		return in(m.Content) || slices.ContainsFunc(m.Calls, func(c chat.Call) bool { return in(c.Arguments) })
	})
}

// truncated drops so many bytes of the oldest text that may be touched.
func truncated(messages []chat.Message, bytes int) []chat.Message {
	messages = slices.Clone(messages)
	for i, open := range mayTouch(messages, 1) {
		if open {
			n := min(bytes, len(messages[i].Content))
			messages[i].Content, bytes = messages[i].Content[n:], bytes-n
		}
	}
	return messages
}

func TestTauBench(t *testing.T) {
	t.Parallel()
	exchanges := tauExchanges(t)
	for _, s := range []compress.Settings{tauSettings, {Budget: 3000}} {
		var whole, open, arguments, saved, values, exact, over int
		var taken, kept, keptByTruncation, onlyOpen int
		for _, e := range exchanges {
			r := compress.Fit(e.request, 1, s, nil)
			less := bytesIn(e.request) - bytesIn(r.Messages)
			whole, saved, values, exact = whole+bytesIn(e.request), saved+less, values+r.Values, exact+r.Exact
			over += min(r.OverBudget, 1)
			for i, touchable := range mayTouch(e.request, 1) {
				if touchable {
					open += len(e.request[i].Content)
					for _, c := range e.request[i].Calls {
						arguments += len(c.Arguments)
					}
				}
			}
			cut, bare := truncated(e.request, less), truncated(e.request, bytesIn(e.request))
			for _, c := range e.reply.Calls {
				for _, value := range leaves(c.Arguments) {
					if shows(e.request, value) {
						taken++
						kept += one(shows(r.Messages, value))
						keptByTruncation += one(shows(cut, value))
						onlyOpen += one(!shows(bare, value))
					}
				}
			}
		}
		share := func(part, all int) float64 { return 100 * float64(part) / float64(all) }
		t.Logf("budget %d, missed in %d of %d requests; exact_keep %d of %d", s.Budget, over, len(exchanges), exact, values)
		t.Logf("  saved %.1f%% of the text that may be touched, %.1f%% with its calls' arguments", share(saved, open), share(saved, open+arguments))
		t.Logf("  saved %.1f%% of the whole; the ceiling is %.1f%%, or %.1f%% with arguments", share(saved, whole), share(open, whole), share(open+arguments, whole))
		t.Logf("  of %d values taken, %d are only in that text", taken, onlyOpen)
		t.Logf("  in view: %d (%.2f%%); after truncation to the same size, %d (%.2f%%)", kept, share(kept, taken), keptByTruncation, share(keptByTruncation, taken))
		assert.Equal(t, values, exact)
		assert.GreaterOrEqual(t, share(kept, taken), 99.3)
		assert.Greater(t, kept, keptByTruncation)
		if s == tauSettings {
			assert.GreaterOrEqual(t, share(saved, open), 50.0)
		}
	}
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// BenchmarkTauBench reports the mean time for a request, and the slowest request's.
// That is its best over the rounds, since a busy machine may pause any one call.
func BenchmarkTauBench(b *testing.B) {
	exchanges := tauExchanges(b)
	best := slices.Repeat([]time.Duration{time.Hour}, len(exchanges))
	for b.Loop() {
		for i, e := range exchanges {
			began := time.Now()
			compress.Fit(e.request, 1, tauSettings, nil)
			best[i] = min(best[i], time.Since(began))
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*len(exchanges)), "ms/call")
	b.ReportMetric(slices.Max(best).Seconds()*1000, "slowest-ms/call")
}
