package sandbox

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// Identity is what a spec's settings add to the hash of an arm, a check or an MCP server. It is empty without any.
func Identity(s *specs.Sandbox) []string {
	if s == nil {
		return nil
	}
	read := seal.Hash(slices.Sorted(slices.Values(s.ReadAsWritten))...)
	passed := seal.Hash(slices.Sorted(slices.Values(s.PassEnv))...)
	return []string{"sandbox", read, passed, fmt.Sprint(s.Network)}
}
