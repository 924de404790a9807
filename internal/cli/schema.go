package cli

import (
	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/schema"
)

func schemaCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema [spec | gate | scene]",
		Short: "Print a JSON Schema, so that an editor can complete YAML and JSON files",
		Long: `Schema prints the JSON Schema of a spec, of a gate, or of a scene in a file of its own.
The default is spec. Each field has a description, which editors show as you type.

The schema checks names and types. Only masterwork run --dry-run checks that files exist, and that
fields go together.`,
		Example: "  masterwork schema > spec.schema.json\n" +
			"  masterwork schema gate > gate.schema.json",
		Args:      takes(0, 1),
		ValidArgs: schema.Kinds,
		RunE: func(_ *cobra.Command, args []string) error {
			document, err := schema.Of(append(args, "spec")[0])
			if err != nil {
				return err
			}
			return t.json(document)
		},
	}
	cmd.Flags().BoolVar(&t.asJSON, "json", false, "change nothing, since the schema is always JSON")
	return cmd
}
