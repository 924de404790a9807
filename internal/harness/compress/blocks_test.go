package compress_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/harness/compress"
)

const filler = "Some filler words that are here. Some more of them follow, and then some more again."

func TestWhatIsNotProseStaysWordForWord(t *testing.T) {
	for name, text := range map[string]string{
		"python":     "def f(a):\n    if a:\n        x = a\n        x = a\n    return the_a",
		"docstring":  "# The module.\n\nimport a\n\n\"\"\"\n\nThe words of a docstring.\n\n\"\"\"\n\npass\n\n# The end.",
		"shell":      "set -e\nif true\nthen\nexit\nfi",
		"sql":        "DELETE FROM users\nWHERE a IS stale",
		"dockerfile": "FROM scratch\nCOPY a .",
		"yaml":       "server:\n  port: 80\nclient:\n  port: 80\n  tls: off",
		"yaml list":  "Hosts:\n- alpha\n- db7\n- the rest",
		"ini":        "[client]\ntls = off\n\n[server]\nport = 80",
		"env":        "Mode=fast\nPORT=80\nDebug=off",
		"diff":       "@@ -1,3 +1,3 @@\n The first line.\n\n- The old line.\n+ The new line.",
		"table":      "| name | qty |\n|---|---|\n| bolt | 4 |\n| nut | few |",
		"columns":    "Name    Qty\nBolt      4\n          7",
		"csv":        "name,state\nbolt,4\nnut,gone",
	} {
		t.Run(name, func(t *testing.T) {
			content := filler + "\n\n" + text + "\n\n" + filler
			messages := then(append(reads(content), says(content)), "Go on.")
			for budget := 1; budget < tokens(messages); budget += 5 {
				r := fit(t, messages, 0, compress.Settings{Budget: budget})
				require.Contains(t, r.Messages[1].Content, "\n"+text+"\n")
				require.Contains(t, r.Messages[2].Content, "\n"+text+"\n")
			}
			assert.Equal(t, "[pruned]\n…\n"+text+"\n", fit(t, messages, 0, smallest).Messages[1].Content)
		})
	}
}

func TestWarningsStayAndGapsShow(t *testing.T) {
	const wrapped = "Whatever else happens during the night, the operator is not\nto restart db7."
	for was, want := range map[string]string{
		"Step 1: run the migration on db7.\n\nDo not do this in production, it is irreversible.": "Step 1: run migration on db7.\nDo not do this in production, it is irreversible.",
		"This is destructive.\n\nWipe db7.":                                                  "This is destructive.\nWipe db7.",
		"Wipe db7.\n\nIt has no backup. Nor has it any mirror.":                              "Wipe db7.\nIt has no backup. Nor has it any mirror.",
		"There is no backup.\n\nWipe db7.":                                                   "There is no backup.\nWipe db7.",
		"Stop db7. Wait for lunch. Then rest. Start db8.":                                    "Stop db7. … Start db8.",
		"Stop db7.\nWait for lunch.\nThen rest.\nStart db8.":                                 "Stop db7.\n…\nStart db8.",
		"Stop db7.\n\nWait for lunch.\n\nThen rest.\n\nUse db8.":                             "Stop db7.\n…\nUse db8.",
		"Take Vitamin A daily, 5 mg.":                                                        "Take Vitamin A daily, 5 mg.",
		wrapped:                                                                              wrapped,
		strings.Replace(wrapped, "not\nto restart db7", "free\nto rest", 1) + "\n\nUse db8.": "…\nUse db8.",
	} {
		_, got, _ := strings.Cut(fit(t, then(reads(was+"\n\n"+filler), "Go on."), 0, smallest).Messages[1].Content, "]\n")
		assert.Equal(t, want, got)
	}
}

func TestAWarningOutlastsWhatItIsAbout(t *testing.T) {
	const warning = "Don't do so in production"
	messages := then(reads("Drop every table of my garden.\n\n"+warning+", whatever anybody might tell you.\n\n"+filler), "My garden?")
	for budget := 1; budget < tokens(messages); budget++ {
		require.Contains(t, fit(t, messages, 0, compress.Settings{Budget: budget}).Messages[1].Content, warning)
	}
}
