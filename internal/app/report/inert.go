package report

import (
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
)

var (
	// A token is a word, with the marks that an address may hold, or one other character.
	token = regexp.MustCompile(`[\pL\pN_@#:/.$%+=?-]+|.`)
	// A forge finds mentions, references, addresses, emoji and formulas after it
	// has undone the escapes. Only a code span hides them.
	live = regexp.MustCompile(`(?i)[@#$]|://|www\.|gh-\d|:[\w+-]+:`)
	// An underscore between letters is no emphasis, and stamps have many.
	looseUnderscore = regexp.MustCompile(`(^|[^\pL\pN])_|_([^\pL\pN]|$)`)
	// opensBlock is the start of an item that would begin a list or a rule.
	opensBlock = regexp.MustCompile(`^(\d*)([-+.)])`)

	escapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "&#96;",
		`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "!", `\!`)
)

// Inert puts a text on one line of Markdown that shows it and does nothing else.
func Inert(s string) string {
	const longest = 2000 // a comment on a pull request has a limit
	return token.ReplaceAllStringFunc(text.Inert(text.Head(s, longest)), func(t string) string {
		switch {
		case live.MatchString(t):
			return "`" + t + "`"
		case strings.Contains(t, "_") && !looseUnderscore.MatchString(t):
			return t
		}
		return escapes.Replace(t)
	})
}
