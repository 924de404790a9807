package cli

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWrappingNeverBreaksACommand(t *testing.T) {
	given := "restore it, then masterwork sign 'my, run' --reason \"a. b\"; it lies in [-0.1, +0.2] and said \"It is 7\"\n  kept"
	want := "restore it, then\n> masterwork sign 'my, run' --reason \"a. b\";\n> it lies in\n> [-0.1, +0.2] and\n> said \"It is 7\"\n  kept"
	require.Equal(t, want, wrap(given, 20, "> "))
}
