package harness

import (
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// checkings are what done_check has found in one conversation, for its episode.
type checkings struct {
	reds int
	// latest is "green" or "red", or empty if the model has worked on since.
	latest string
	// said is the check's output when it was last red, or else when it last ran.
	said string
}

func (c *checkings) note(found chat.Checked) {
	c.latest = "green"
	if found.Red {
		c.latest = "red"
		c.reds++
	}
	if found.Red || c.reds == 0 {
		c.said = found.Output
	}
}

// past is what still holds once the work goes on.
func (c checkings) past() checkings {
	if c.reds == 0 {
		return checkings{}
	}
	return checkings{reds: c.reds, said: c.said}
}

// tell is empty if there is nothing to say of the check.
func (c checkings) tell(e excerpts) string {
	var sentences []string
	if c.latest != "" {
		sentences = append(sentences, "The check ended "+c.latest+".")
	} else if c.reds > 0 {
		sentences = append(sentences, "The check was not run at the end.")
	}
	opening := "It said: "
	if c.reds > 0 {
		sentences = append(sentences, "It was red "+text.Count(c.reds, "time")+".")
		opening = "When last red, it said: "
	}
	if said := e.of(c.said, heardRoom); said != "" {
		sentences = append(sentences, opening+said)
	}
	return strings.Join(sentences, " ")
}
