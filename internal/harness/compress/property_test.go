package compress_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/compress"
)

// mayTouch says which messages are not protected.
func mayTouch(messages []chat.Message, start int) []bool {
	open, later := make([]bool, len(messages)), 0
	for i, m := range slices.Backward(messages) {
		open[i] = i >= start && later >= 5 && (m.Role == chat.Assistant || m.Role == chat.Result)
		if m.Role != chat.User || m.By == "" {
			later++
		}
	}
	return open
}

func bytesIn(messages []chat.Message) (n int) {
	for _, m := range messages {
		n += len(m.Content) + len(m.Thinking)
		for _, c := range m.Calls {
			n += len(c.Name) + len(c.Arguments)
		}
	}
	return n
}

// fit also checks what must hold of every result. Both APIs take what they would have
// taken whole, since only texts change, none becomes blank, and none moves past any thinking.
func fit(t testing.TB, messages []chat.Message, start int, s compress.Settings) compress.Result {
	t.Helper()
	before := slices.Clone(messages)
	r := compress.Fit(messages, start, s, nil)
	require.Equal(t, before, messages, "the input was changed")
	require.Equal(t, r, compress.Fit(messages, start, s, nil), "the same input gave another output")
	require.Len(t, r.Messages, len(messages))

	least := bytesIn(messages)
	for i, open := range mayTouch(messages, start) {
		was, now := messages[i], r.Messages[i]
		if open = open && strings.Count(string(was.Thinking), `{"text"`) < 2; open && strings.TrimSpace(was.Content) != "" {
			least -= max(len(was.Content)-len("[cut]"), 0)
		}
		if now.Content != was.Content {
			require.True(t, open, "message %d is protected", i)
			require.Less(t, len(now.Content), len(was.Content))
			require.Regexp(t, `^\[(cut|pruned|(pruned; )?rewritten [123]x)\]`, now.Content[:min(len(now.Content), 30)])
			require.True(t, utf8.ValidString(now.Content) || !utf8.ValidString(was.Content))
			now.Content = was.Content
		}
		require.Equal(t, was, now)
	}

	s = s.Settled()
	require.Equal(t, (bytesIn(messages)+3)/4, r.Whole)
	require.Equal(t, (bytesIn(r.Messages)+3)/4, r.Sent)
	require.Equal(t, max(r.Sent-s.Budget, 0), r.OverBudget)
	if r.Whole <= s.Budget && (s.Limit <= 0 || r.Whole <= s.Limit) {
		require.Equal(t, messages, r.Messages)
	}
	if s.Limit <= 0 {
		require.Equal(t, r.Values, r.Exact)
	} else {
		require.Equal(t, max(r.Sent-s.Limit, 0), r.OverLimit)
		require.LessOrEqual(t, r.Sent, max(s.Limit, (least+3)/4), "the limit could have been met")
	}
	return r
}

func TestEveryPlantedValueStaysWithoutALimit(t *testing.T) {
	eachAuthor(t, 300, func(t *testing.T, a *author) {
		messages := a.conversation()
		s := compress.Settings{Budget: 1 + a.IntN(bytesIn(messages)/3), Preset: a.pick("coder", "researcher", "reviewer", "orchestrator")}
		start := a.IntN(5)
		r := fit(t, messages, start, s)
		require.LessOrEqual(t, r.Sent, max(s.Budget, compress.Fit(messages, start, smallest, nil).Sent), "the budget could have been met")
		sent := textOf(r.Messages)
		for _, value := range a.planted {
			require.Contains(t, sent, value)
		}
	})
}

func TestWhatLeavesAtTheLimitStaysOut(t *testing.T) {
	eachAuthor(t, 100, func(t *testing.T, a *author) {
		messages := a.conversation()
		s := compress.Settings{Budget: a.IntN(bytesIn(messages) / 4), Limit: 1 + a.IntN(bytesIn(messages)/4)}
		var left []compress.Passage
		for n, m := range messages {
			if m.Role == chat.Assistant {
				r := fit(t, messages[:n], 1, s)
				require.GreaterOrEqual(t, len(r.Left), len(left))
				require.True(t, slices.Equal(left, r.Left[:len(left)]))
				left = r.Left
			}
		}
	})
}

func textOf(messages []chat.Message) string {
	var b strings.Builder
	for _, m := range messages {
		b.WriteString(m.Content + "\n")
	}
	return b.String()
}
