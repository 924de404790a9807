package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/audit"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

func gateCommand(t *terminal) *cobra.Command {
	var base string
	cmd := &cobra.Command{
		Use:   "gate PATH...",
		Short: "Check that frozen gates have not changed",
		Long: `Gate checks each gate in the given files and folders against its lock. It also counts the attempts
that the ledger shows for each. It makes no call, and exits 4 if any gate does not hold up.`,
		Example: "  masterwork gate gates/ --base origin/main",
		Args:    takes(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			findings, amended, err := recheck(args, base, cmd.Flags().Changed("base"))
			if err != nil {
				return err
			}
			for n := range amended {
				amended[n].Gate = text.Path(amended[n].Gate)
			}
			if t.asJSON {
				err = t.jsonObject(findingsFields(findings, amended))
			} else {
				printFindings(t, findings, amended)
			}
			if code := exitForFindings(findings); err == nil && code != exitOK {
				return code
			}
			return err
		},
	}
	cmd.Flags().StringVar(&base, "base", "",
		"also fail if a gate, lock, pilot or ledger file that existed at the git revision `REF` was changed or removed")
	keepOldName(cmd, "since", "base")
	jsonFlag(t, cmd, "the findings")
	return cmd
}

// recheck looks first for what was changed since base, as that explains whatever else would be found.
func recheck(paths []string, base string, hasBase bool) (findings []audit.Finding, amended []audit.Amended, err error) {
	if hasBase {
		findings, amended, err = audit.Since(base, paths)
	}
	if err == nil && len(findings) == 0 {
		findings, err = audit.Gates(paths)
	}
	return findings, amended, err
}

func exitForFindings(findings []audit.Finding) exit {
	code := exitOK
	for _, f := range findings {
		if _, held := errors.AsType[*verdict.Hold](f.Err); held {
			code = exitHeld
		} else if f.Err != nil {
			return exitBadInput
		}
	}
	return code
}

func printFindings(t *terminal, findings []audit.Finding, amended []audit.Amended) {
	for _, a := range amended {
		printAmended(t, a.Gate, a.Changes, a.Amendments...)
	}
	for _, f := range findings {
		switch hold, held := errors.AsType[*verdict.Hold](f.Err); {
		case held:
			printHold(t, hold)
		case f.Err != nil:
			t.note(f.Err.Error())
		default:
			t.printf("ok  %s: %s, %s\n", text.Path(f.Path), text.Count(len(f.Lock.Rules), "rule"), attemptsSpent(f))
		}
	}
}

func findingsFields(findings []audit.Finding, amended []audit.Amended) fields {
	all := []fields{}
	for _, f := range findings {
		var one fields
		switch hold, held := errors.AsType[*verdict.Hold](f.Err); {
		case held:
			one = holdFields(hold)
		case f.Err != nil:
			one = fields{"error": f.Err.Error()}
		default:
			one = fields{
				"standing": f.Lock.Standing(), "attempts": f.Lock.Attempts, "spent": f.Spent, "reserve": f.Reserve,
			}
		}
		one["path"] = text.Path(f.Path)
		one["ok"] = f.Err == nil
		all = append(all, one)
	}
	if amended == nil {
		amended = []audit.Amended{}
	}
	return fields{"ok": exitForFindings(findings) == exitOK, "gates": all, "amended": amended}
}

func attemptsSpent(f audit.Finding) string {
	if f.Lock.Standing() {
		return "standing"
	}
	spent := fmt.Sprintf("%d of %s spent", f.Spent, text.Count(f.Lock.Attempts, "attempt"))
	if f.Lock.Units > 0 {
		spent += ", " + conclude.Reserve(f.Reserve)
	}
	return spent
}
