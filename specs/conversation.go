package specs

import (
	"strings"
)

// defaultUserTurns is the most that a simulated user says, unless the spec gives turns.
const defaultUserTurns = 8

// A Conversation says who answers an arm's replies: a model with a brief, or a script.
type Conversation struct {
	Place string
	// Model plays the user. It is nil for a script.
	Model *Model
	// Brief tells that model who it is and what it wants. It may hold {{column}}.
	Brief string
	// Turns is the most turns of the user's, the opening one included.
	Turns int
	// Script is the column that holds the user's turns.
	Script string
}

func readConversation(n node) *Conversation {
	if !n.exists() {
		return nil
	}
	c := &Conversation{Place: n.place(), Script: n.get("script").text()}
	n.oneOf("model", "script")
	if c.Script != "" {
		n.without("beside a script, which has all the turns", "brief", "turns")
		if strings.Contains(c.Script, "{{") {
			n.get("script").mistake("is the name of a column, and takes no braces").
				hint("write %q", strings.Trim(c.Script, "{} "))
		}
		return c
	}
	c.Model = readModel(n.get("model"))
	c.Brief = n.get("brief").text()
	c.Turns = n.get("turns").intOr(defaultUserTurns)
	if c.Model != nil && c.Brief == "" {
		n.get("brief").mistake("is missing").hint(`say who the user is and what they want, as in brief: "{{persona}}"`)
	}
	return c
}
