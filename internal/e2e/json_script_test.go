package e2e

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["field"] = cmdField }

// field PATH VALUE [PATH VALUE]... checks that the last stdout is one JSON value, which has those values at those dotted paths.
func cmdField(ts *testscript.TestScript, _ bool, args []string) {
	var whole any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &whole))
	for ; len(args) > 0; args = args[2:] {
		value := whole
		for step := range strings.SplitSeq(args[0], ".") {
			switch parent := value.(type) {
			case map[string]any:
				value = parent[step]
			case []any:
				index, _ := strconv.Atoi(step)
				value = parent[index]
			}
		}
		if got := fmt.Sprint(value); got != args[1] {
			ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
		}
	}
}
