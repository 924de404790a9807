package trace

import (
	"regexp"
	"strings"
)

// timing matches what Codex adds to a command's output, and that differs each time: its duration and an id.
var timing = regexp.MustCompile(`(?m)^(Wall time:? )[\d.]+ seconds$|^(Chunk ID: )\w+$|` +
	`("wall_time_seconds": ?)[\d.e-]+|("chunk_id": ?)"\w+"`)

// WithoutTimings masks those parts of an agent's tool result. They would make every repeat look like news.
func WithoutTimings(result string) string {
	if !strings.Contains(result, "Wall time") && !strings.Contains(result, "wall_time_seconds") {
		return result // the pattern is slow on a long text
	}
	return timing.ReplaceAllString(result, "$1$2$3$4[...]")
}
