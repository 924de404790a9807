package cli

import (
	"io"

	"github.com/cli/browser"
	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/view"
)

func viewCommand(t *terminal) *cobra.Command {
	var opt view.Options
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "view [DIR | RUN]",
		Short: "Look at runs, cases and gates in a browser",
		Long: `View shows every run of the workshop that holds DIR, and opens the address in a browser.
Given a RUN, it opens that run's page. It goes on until you interrupt it.
It changes nothing, except for the labels that you give in it.`,
		Example: "  masterwork view\n" +
			"  masterwork view latest\n" +
			"  masterwork view --listen 0.0.0.0:8500 --token-env VIEW_TOKEN --no-open",
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opt.Ready = func(address string) {
				if t.asJSON {
					_ = t.jsonObject(fields{"address": address}) // a string cannot fail to be JSON
				} else {
					t.printf("viewing at %s\n", address)
				}
				if !noOpen {
					go openBrowser(t, address) // some browsers do not return until they are closed
				}
			}
			return view.Serve(cmd.Context(), append(args, ".")[0], opt)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&noOpen, "no-open", false, "print the address, and open no browser")
	flags.StringVar(&opt.Listen, "listen", "127.0.0.1:0",
		"listen at `HOST:PORT`; port 0 takes a free one, and any host but loopback needs a token")
	flags.StringVar(&opt.TokenEnv, "token-env", "",
		"readers must give the token in the variable `NAME` as their password")
	jsonFlag(t, cmd, "the address")
	runsDirFlag(cmd, &opt.Out)
	return cmd
}

func openBrowser(t *terminal, address string) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if err := browser.OpenURL(address); err != nil {
		t.noted("no browser could be opened, so open that address yourself")
	}
}
