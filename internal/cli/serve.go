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
	cmd := &cobra.Command{
		Use:   "serve SPEC ARM",
		Short: "Deploy a measured arm for OpenAI and Anthropic clients",
		Long: "Serve answers chat completions, Responses and Messages with one arm's model, system text or piece,\n" +
			"and harness. It also offers the arm's compress, remember and recall to MCP clients at /mcp, and\n" +
			"compress at POST /v1/compress. It checks the seal first, and runs until it is interrupted.",
		Example: "  masterwork serve trial.cue terse --require ACCEPTED\n" +
			"  masterwork serve trial.cue terse --listen 0.0.0.0:8400 --token-env SERVE_TOKEN",
		Args: takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			opt.Accepted, err = required(cmd)
			if err != nil {
				return err
			}
			opt.Ready = func(address string, a *arm.Arm, accepted *results.Record) {
				if accepted != nil {
					t.printf("ACCEPTED in %s (%s)\n", accepted.Run, strings.Join(accepted.Stamps, ", "))
				}
				t.printf("serving %s (%s) at %s\n", a.Name, a.Hash[:12], address)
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
	return cmd
}
