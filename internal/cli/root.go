package cli

import "github.com/spf13/cobra"

const rootHelp = `masterwork finds out whether a change to an LLM agent helped.

You describe the experiment in a spec: the agent that you use now (the incumbent), the changed one
(a candidate), and the cases that both will answer. You write the rules for deciding in a gate, and
freeze it before the run. masterwork gives the verdict, or says what it still needs.

To begin, run masterwork init in an empty folder.

`

// rootCommand groups the commands by the job that a person came to do.
func rootCommand(t *terminal) *cobra.Command {
	root := &cobra.Command{
		Use:   "masterwork",
		Short: "Find out whether a change to an LLM agent helped",
		Long:  rootHelp + exitHelp,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	onRuns := func(cmd *cobra.Command) *cobra.Command { return takingRuns(t, cmd) }
	group("Find out whether a change helped:",
		initCommand(t), runCommand(t, nil), freezeCommand(t), bandCommand(t), extendCommand(t))
	group("Look at results:",
		viewCommand(t), reportCommand(t), logCommand(t), onRuns(compareCommand(t)), onRuns(rescoreCommand(t)))
	group("Check a gate or a run, as in CI:", gateCommand(t), onRuns(verifyCommand(t)))
	group("Have a model or a person judge:", qualifyCommand(t), onRuns(labelCommand(t)), onRuns(signCommand(t)))
	group("Find something to change:",
		mineCommand(t), improveCommand(t), ablateCommand(t), onRuns(distillCommand(t)), ceremonyCommand(t))
	group("Put a result to use:", onRuns(reviewCommand(t)), serveCommand(t), sealCommand(t), onRuns(pairsCommand(t)))

	const setUp = "Set up your editor and shell:"
	group(setUp, schemaCommand(t))
	root.SetCompletionCommandGroupID(setUp)
	return root
}
