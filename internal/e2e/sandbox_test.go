package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/sandbox"
)

// scriptCondition gives scripts [sandbox], which holds where one can be made.
func scriptCondition(name string) (bool, error) {
	if name != "sandbox" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	err := sandbox.Usable()
	if os.Getenv("MASTERWORK_NO_SKIP") != "" {
		return true, err
	}
	return err == nil, nil
}

func needSandbox(t *testing.T) {
	t.Helper()
	if err := sandbox.Usable(); err != nil {
		require.Empty(t, os.Getenv("MASTERWORK_NO_SKIP"), err)
		t.Skip(err)
	}
}
