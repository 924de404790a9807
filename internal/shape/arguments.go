package shape

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Arguments reads those of a call as a model wrote them. If they are no JSON object, complaint tells the model so.
func Arguments(tool, written string) (arguments map[string]any, complaint string) {
	err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(written), "{}")), &arguments)
	if err != nil || arguments == nil {
		return nil, fmt.Sprintf("Error: the arguments of %s are not a valid JSON object.", tool)
	}
	return arguments, ""
}
