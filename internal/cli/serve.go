package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/serve"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/results"
)

func serveCommand(t *terminal) *cobra.Command {
	opt := serve.Options{Note: t.noted}
	var onlyCheck bool
	cmd := &cobra.Command{
		Use:   "serve SPEC ARM",
		Short: "Deploy a measured arm for OpenAI and Anthropic clients",
		Long: `Serve answers requests with one arm of a spec: its model, its system text and its harness. It speaks
chat completions, Responses and Messages, and goes on until you interrupt it.

If the arm has memory or compress, MCP clients can use them at /mcp. Compress is also at POST /v1/compress.`,
		Example: "  masterwork serve trial.cue terse --require ACCEPTED\n" +
			"  masterwork serve trial.cue terse --listen 0.0.0.0:8400 --token-env SERVE_TOKEN",
		Args: takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			opt.Accepted, err = required(cmd)
			if err != nil {
				return err
			}
			if onlyCheck {
				a, accepted, err := serve.DryRun(args[0], args[1], opt)
				if err == nil {
					printServed(t, "", a, accepted)
				}
				return err
			}
			opt.Ready = func(address string, a *arm.Arm, accepted *results.Record) {
				printServed(t, address, a, accepted)
			}
			return serve.Serve(cmd.Context(), args[0], args[1], opt)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opt.Listen, "listen", "127.0.0.1:8400", "listen at `HOST:PORT`; any but loopback needs a token")
	flags.StringVar(&opt.TokenEnv, "token-env", "",
		"clients must give the token in the variable `NAME` as their API key")
	flags.StringVar(&opt.State, "state", "",
		"keep the memory and the archive in `DIR` in place of the workshop's served/")
	flags.String("require", "", "with `ACCEPTED`, refuse an arm that the ledger does not show accepted")
	flags.BoolVar(&onlyCheck, "dry-run", false, "check all that needs no model, and do not listen")
	jsonFlag(t, cmd, "the arm and the address")
	return cmd
}

// printServed is given no address in a dry run, and no record unless an acceptance was required.
func printServed(t *terminal, address string, a *arm.Arm, accepted *results.Record) {
	if t.asJSON {
		served := fields{"arm": a.Name, "hash": a.Hash, "accepted": accepted}
		if address != "" {
			served["address"] = address
		}
		_ = t.jsonObject(served) // a record has been JSON before, so this cannot fail
		return
	}
	if accepted != nil {
		t.printf("ACCEPTED in %s (%s)\n", accepted.Run, strings.Join(accepted.Stamps, ", "))
	}
	if address == "" {
		t.printf("%s (%s) passes every check that needs no model.\n", a.Name, a.Hash[:12])
		return
	}
	t.printf("serving %s (%s) at %s\n", a.Name, a.Hash[:12], address)
}
