package cli

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func everyCommand() []*cobra.Command {
	return rootCommand(newTerminal(io.Discard, io.Discard)).Commands()
}

func TestEveryCommandHasJSONAndAGroup(t *testing.T) {
	for _, cmd := range everyCommand() {
		assert.NotNil(t, cmd.Flags().Lookup("json"), cmd.Name())
		assert.NotEmpty(t, cmd.GroupID, cmd.Name())
	}
}

// A new command must have the flag, or be named here.
func TestEveryCommandThatCallsAModelHasDryRun(t *testing.T) {
	callsNoModel := strings.Fields(
		"init freeze extend view report log compare gate verify label sign mine review seal pairs schema")
	for _, cmd := range everyCommand() {
		assert.Equal(t, !slices.Contains(callsNoModel, cmd.Name()), cmd.Flags().Lookup("dry-run") != nil, cmd.Name())
	}
}

func TestAFlagTakesOneKindOfValueEverywhere(t *testing.T) {
	kinds := map[string]string{}
	for _, cmd := range everyCommand() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			kind, _ := pflag.UnquoteUsage(flag)
			if kind == "FILE" || kind == "DIR" {
				kind = "a path"
			}
			if earlier, seen := kinds[flag.Name]; seen {
				assert.Equal(t, earlier, kind, "%s --%s", cmd.Name(), flag.Name)
			}
			kinds[flag.Name] = kind
		})
	}
}

func TestOldNamesOfFlagsStillWork(t *testing.T) {
	renamed := map[string][2]string{
		"gate": {"since", "base"}, "mine": {"out", "output"}, "distill": {"name", "skill-name"},
	}
	for _, name := range strings.Fields("run band freeze ceremony qualify extend view compare rescore log ablate improve") {
		renamed[name] = [2]string{"out", "runs-dir"}
	}
	for _, cmd := range everyCommand() {
		names, wasRenamed := renamed[cmd.Name()]
		if !wasRenamed {
			continue
		}
		require.NoError(t, cmd.ParseFlags([]string{"--" + names[0], "x"}), cmd.Name())
		flag := cmd.Flags().Lookup(names[1])
		assert.Equal(t, []any{"x", true}, []any{flag.Value.String(), flag.Changed}, cmd.Name())
		delete(renamed, cmd.Name())
	}
	assert.Empty(t, renamed)
}
