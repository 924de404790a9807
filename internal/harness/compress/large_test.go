package compress_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/compress"
)

// large makes conversations of about so many bytes, each awkward in its own way.
func large(bytes int) map[string][]chat.Message {
	numbered := func(format string) string {
		var b strings.Builder
		for i := 0; b.Len() < bytes; i++ {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	var results []string
	for i := range 1000 {
		results = append(results, strings.Repeat(fmt.Sprintf("The job %d is done. Nothing was amiss.\n\n", i), 1+bytes/40_000))
	}
	conversations := map[string][]chat.Message{"messages": then(reads(results...), "Was anything amiss?")}
	for name, result := range map[string]string{
		"rows":      "[" + numbered(`{"id": %d, "name": "Ada"}, `) + "0]",
		"deep":      strings.Repeat(`{"a": 1, "b": `, 9000) + "0" + strings.Repeat("}", 9000),
		"too deep":  strings.Repeat("[", bytes/2) + strings.Repeat("]", bytes/2),
		"log":       numbered("The worker finished job %d.\nAll is well.\n"),
		"one line":  numbered("the item %d and "),
		"same line": strings.Repeat("the item 7\n", bytes/11),
		"backticks": numbered("` a `` %d "),
		"commands":  numbered("git log %d. Then "),
	} {
		conversations[name] = then(reads(result), "Is all well?")
	}
	return conversations
}

func TestLargeConversations(t *testing.T) {
	t.Parallel()
	for name, messages := range large(100_000) {
		t.Run(name, func(t *testing.T) {
			fit(t, messages, 0, compress.Settings{Budget: 20_000})
			fit(t, messages, 0, compress.Settings{Limit: 10_000})
		})
	}
}

func BenchmarkFiveMegabytes(b *testing.B) {
	for name, messages := range large(5 << 20) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				compress.Fit(messages, 0, compress.Settings{Budget: 800_000}, nil)
			}
		})
	}
}

func FuzzFit(f *testing.F) {
	f.Add(`[{"a": "x", "b": 1.0}, {"a": "\"", "b": null}]`, "The **port** is 80. Do not use `a b`.\n\n- é\n```\nx\n", uint8(1), uint8(0))
	f.Add("{\"a\": 1}\n{\"a\": 2}", "git log. Then the end.\r\nsame 1\nsame 1\n", uint8(20), uint8(40))
	f.Fuzz(func(t *testing.T, result, text string, budget, limit uint8) {
		messages := then(append(reads(result, text, result), says(text), says(result)), text)
		fit(t, messages, 0, compress.Settings{Budget: int(budget), Limit: int(limit)})
	})
}
