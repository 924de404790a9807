package cli

import (
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
)

const screenWidth = 80

// What must stay on one line. A command goes on to the punctuation that ends it.
const (
	aCommand   = `masterwork (?:'[^']*'|"[^"]*"|.)+?(?:[,;.:] |$)`
	anInterval = `\[\S+, \S+\]\S*`
	aQuotation = `"[^"]{0,40}"\S*`
	aWord      = `\S+`
)

var unbroken = regexp.MustCompile(" *(?:" + strings.Join([]string{aCommand, anInterval, aQuotation, aWord}, "|") + ")")

// wrap breaks a text into lines that fit a room, where it can. What it breaks off starts with hang.
func wrap(s string, room int, hang string) string {
	var lines []string
	for paragraph := range strings.SplitSeq(s, "\n") {
		line := ""
		for _, word := range unbroken.FindAllString(paragraph, -1) {
			if line != "" && text.Width(strings.TrimRight(line+word, " ")) > room {
				lines = append(lines, strings.TrimRight(line, " "))
				line, word = hang, strings.TrimLeft(word, " ")
			}
			line += word
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// printWrapped is [terminal.labelled] within the screen's width.
func printWrapped(t *terminal, label, body string) {
	t.labelled(label, wrap(body, screenWidth-len(label), ""))
}
