// Package entry is the first process inside a sandbox. It opens the proxy's port there,
// runs the program, and says how that ended.
//
// It is a copy of whichever program links this package, taken over as that starts.
// It imports only syscall, so that Go runs its init before those of the larger packages.
// One more import, even strings, can add 10 ms to every cell.
package entry

// Variable is set in the environment of the copy that is to be the entry.
const Variable = "MASTERWORK_SANDBOX_ENTRY"

// The descriptors that the entry inherits.
const (
	Control = 3 // a socket to masterwork
	Self    = 4 // the file of masterwork's own program
)

// Port is where a proxy listens inside. Each sandbox has its own loopback, so all can use the same.
const Port = 28417

// A Request is what masterwork sends on the control socket.
type Request struct {
	// Argv begins with the program's path. If it is empty, nothing is run.
	Argv []string
	Env  []string
	// Listen asks for a listening socket, which comes with the report [Ready].
	Listen bool
}

// Each part of a request begins with one of these, and ends with a NUL.
const (
	tagWord     = 'w'
	tagVariable = 'v'
	tagListen   = 'l'
	tagEnd      = 'e'
)

// Encode spells a request, none of whose strings may hold a NUL.
func (r Request) Encode() (data []byte) {
	add := func(tag byte, value string) { data = append(append(append(data, tag), value...), 0) }
	for _, word := range r.Argv {
		add(tagWord, word)
	}
	for _, variable := range r.Env {
		add(tagVariable, variable)
	}
	if r.Listen {
		add(tagListen, "")
	}
	add(tagEnd, "")
	return data
}

// decode reports whether data holds a whole request.
func decode(data []byte) (r Request, whole bool) {
	start := 0
	for end, b := range data {
		if b != 0 || end == start {
			continue
		}
		switch value := string(data[start+1 : end]); data[start] {
		case tagWord:
			r.Argv = append(r.Argv, value)
		case tagVariable:
			r.Env = append(r.Env, value)
		case tagListen:
			r.Listen = true
		case tagEnd:
			return r, true
		}
		start = end + 1
	}
	return r, false
}

// A report is two bytes on the control socket: one of these, and a number.
const (
	Ready      = 'r' // the sandbox stands, and no code of the user's has run yet
	NotStarted = 'n' // with the system's error number
	Exited     = 'x' // with the exit code
	Killed     = 'k' // with the signal
)
