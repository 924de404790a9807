package recorded

import (
	"regexp"
	"strings"
)

// inspectSetupErrors are the exceptions of a model's server, the network, a sandbox or the task's own setup.
// Inspect keeps an error as Python's repr, which starts with the exception's name.
var inspectSetupErrors = regexp.MustCompile(`^\w*(?:API|HTTP|Retry|RateLimit|Server|ServiceUnavailable|Overloaded|` +
	`Authentication|Connect|Timeout|Sandbox|Docker|Prerequisite|Import|ModuleNotFound|` +
	`OSError|MemoryError|BrokenPipe|gaierror|URL|SSL|Socket|Client|Network|Gateway|Protocol)\w*\(|` +
	// Others have a general name, and say so only in their message.
	`(?i:\b(?:docker|compose|sandbox|container|no services|no space left|connection|rate limit|429|50[0234])\b)`)

func (s inspectSample) cancelled() bool {
	return s.Error != nil && strings.HasPrefix(s.Error.Message, "Cancelled")
}

// failedItself reports whether a sample's error is the agent's own. With score_on_error the task says that
// errors are to be scored, so it is, unless the log shows that the surroundings failed.
func (s inspectSample) failedItself(scoreOnError bool) bool {
	message := s.Error.Message
	if isAgentError(message) {
		return true
	}
	return scoreOnError && !s.cancelled() && !inspectSetupErrors.MatchString(message) && !s.lastCallFailed()
}

// lastCallFailed reports whether the last request to a model before the sample's error got no reply.
func (s inspectSample) lastCallFailed() bool {
	failed := false
	for _, e := range s.Events {
		switch e.Event {
		case "model":
			failed = spell(e.Error) != ""
		case "error":
			return failed
		}
	}
	return failed
}
