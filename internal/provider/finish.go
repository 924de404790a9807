package provider

import "github.com/masterwork/masterwork/internal/chat"

// finishOf is how a reply ends under each outcome. Any other of the arm's own is [chat.Stopped].
var finishOf = map[outcome]chat.Finish{cutOff: chat.CutOff, refused: chat.Refused, overflowed: chat.Overflowed}

// settle completes a reply whose text and calls have been read, by its finish reason.
func settle(r *chat.Reply, found outcome, reason string) {
	if found == badCall {
		r.Calls = append(r.Calls, malformedCall(unnamed, "", "the server ended the turn with "+reason))
	}
	// With some text, the request did fit, and the reply was cut off.
	if r.Finish == chat.Overflowed && (!blank(r.Text) || r.Calls != nil) {
		r.Finish = chat.CutOff
	}
}
