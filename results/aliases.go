package results

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// Another module cannot import an internal package, so each of its types that this package uses has a name here.
type (
	// A Key names a cell: one arm, one scene, one case and one seed.
	Key = cell.Key
	// A Play is what an arm did in a cell.
	Play = cell.Play
	// A Status says whether a cell can be scored.
	Status = cell.Status
	// An Ending says why a play of several turns is over. It is empty for any other.
	Ending = cell.Ending
	// An Event is a message, a tool call or a result.
	Event = cell.Event
	// An Aside is an event between a harness and its model.
	Aside = cell.Aside
	// A Score is one axis of one cell.
	Score = cell.Score
	// A Label is one answer to a rubric about a cell.
	Label = cell.Label
	// A Receipt lets a later run reuse a play or a label.
	Receipt = cell.Receipt
	// A Conversation is the part that a user had in a play.
	Conversation = cell.Conversation
	// UserCalls sum up one cell's calls to the model that plays the user.
	UserCalls = cell.UserCalls
	// Through is what the proxy saw of a command's calls.
	Through = cell.Through
	// A ModelUse sums those of them that went to one model.
	ModelUse = cell.ModelUse
	// A SkillLoad is one time that a skill's body, or another of its files, reached the model.
	SkillLoad = cell.SkillLoad

	// A Redraw is one time that a request was sent again, or a cell was played again.
	Redraw = chat.Redraw

	// An Expense is the tokens and dollars that something took. Nil is unknown, never zero.
	Expense = chat.Usage
	// A Price is in dollars for a million tokens.
	Price = chat.Price
	// A Split is some tokens, told apart as a price tells them.
	Split = chat.Split
	// Kept is how much of a conversation a harness sent to the model.
	Kept = chat.Kept
	// A Message is one turn of a conversation.
	Message = chat.Message
	// An Image is a picture in a message.
	Image = chat.Image
	// A Tool is something that a model may call.
	Tool = chat.Tool
	// A Call is a model's use of a tool.
	Call = chat.Call

	// A HarnessNote is something that a harness did. Play.Note turns it into asides.
	HarnessNote = chat.Aside
	// A HarnessLoad is a load of a skill, as a HarnessNote holds it.
	HarnessLoad = chat.Load
	// Checked is what done_check found, as a HarnessNote holds it.
	Checked = chat.Checked
	// A Reply is a model's turn, as a HarnessNote holds it.
	Reply = chat.Reply
	// A Finish says why a reply ended.
	Finish = chat.Finish
)

// The statuses of a play.
const (
	Done   Status = cell.Done   // the arm answered, however badly
	Lost   Status = cell.Lost   // the surroundings failed, so the cell is played again
	Failed Status = cell.Failed // it may be the arm's fault, so the cell is not played again
)

// The endings of a play of several turns.
const (
	Finished   Ending = cell.Finished
	Spent      Ending = cell.Spent      // the budget of calls ran out
	OutOfTurns Ending = cell.OutOfTurns // the simulated user's turns did
)
