package mcp

import "fmt"

// A Failure is a server that gave no answer. Its words hold no key.
type Failure struct {
	Server *Server
	// What completes a sentence about the server, such as "died". Many cells may share it.
	What string
	// Detail is what the server or the system said, or is empty.
	Detail string
	// Way says what to do about it.
	Way string
	// Lasting is set when every other cell would meet it too.
	Lasting bool
	// TurnedAway is set when the server was busy, and did not look at the request.
	TurnedAway bool

	forbidden bool // it answered 403
}

// Kind is the failure without its detail.
func (f *Failure) Kind() string { return fmt.Sprintf("the MCP server %s %s", f.Server.Name, f.What) }

func (f *Failure) Error() string {
	if f.Detail == "" {
		return f.Kind()
	}
	return f.Kind() + ": " + f.Detail
}
