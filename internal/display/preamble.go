package display

import (
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/results"
)

// Preamble is an arm's system text and examples as one text, for comparing with another's.
func Preamble(arm results.Arm) string {
	var preamble strings.Builder
	for _, m := range arm.Preamble {
		if m.Role != chat.System {
			preamble.WriteString("(example) " + m.Role + ": ")
		}
		preamble.WriteString(strings.TrimSuffix(m.Content, "\n") + "\n")
	}
	return preamble.String()
}
