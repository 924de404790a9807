package trace

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzRepeats(f *testing.F) {
	f.Add(`{"b": ["pkg@1.2", 1.0], "a": "x_v2"}`, "no x_v2 in 1.2")
	f.Add("pip install a==1.4 10.0.0.1", "")
	f.Fuzz(func(t *testing.T, arguments, result string) {
		var d Detector
		call := Call{Step: 3, Tool: "a", Arguments: arguments, Result: result}
		require.Equal(t, -1, d.See(call))
		require.Equal(t, -1, d.See(Call{Step: 4, Tool: "b", Arguments: arguments, Result: result}))
		require.Equal(t, -1, d.See(Call{Step: 5, Tool: "a", Arguments: arguments, Result: result + " !"}))
		var spaced bytes.Buffer
		if call.Step = 6; json.Indent(&spaced, []byte(arguments), "", "\t") == nil {
			call.Arguments = spaced.String()
		}
		require.Equal(t, 3, d.See(call))
	})
}
