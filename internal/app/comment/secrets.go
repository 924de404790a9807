package comment

import (
	"os"
	"strings"

	"github.com/masterwork/masterwork/internal/redact"
)

// GitHub masks secrets in a job's log, but not in a comment.

const tokenVariable = "GITHUB_TOKEN"

// struck is for a text that is yet to be cut or escaped. The token goes first, while it is whole.
func struck(s string) string { return redact.Text(withoutToken(s)) }

// withoutToken goes by the token's value, so it needs no known shape. It also finds it as Markdown escapes it.
func withoutToken(s string) string {
	token := strings.TrimSpace(os.Getenv(tokenVariable))
	if token == "" {
		return s
	}
	const mark = "[token]"
	return strings.NewReplacer(token, mark, strings.ReplaceAll(token, "_", `\_`), mark).Replace(s)
}
