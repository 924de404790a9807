package logs

import (
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// A wrapper marks text that a harness put under the user's role. Without an end, it takes all that follows.
type wrapper struct{ begin, end string }

func tags(names string) (list []wrapper) {
	for name := range strings.FieldsSeq(names) {
		list = append(list, wrapper{"<" + name + ">", "</" + name + ">"}, wrapper{"<" + name + " ", "</" + name + ">"})
	}
	return list
}

const (
	reminder    = "<system-reminder>"
	interrupted = "[Request interrupted"
	aborted     = "<turn_aborted>"
)

var claudeWrappers = append(tags(`system-reminder command-name command-message command-args local-command-stdout
	local-command-stderr local-command-caveat task-notification ide_opened_file ide_selection ide_diagnostics
	bash-input bash-stdout bash-stderr user-prompt-submit-hook session-start-hook teammate-message`),
	wrapper{interrupted, "]"}, wrapper{begin: "<local-command-"}, wrapper{begin: "Stop hook feedback:"})

var codexWrappers = append(tags(`INSTRUCTIONS user_instructions environment_context skill turn_aborted
	subagent_notification user_shell_command hook_prompt recommended_plugins codex_internal_context goal_context
	agent_message_board_notification`),
	wrapper{begin: "Warning: The maximum number of unified exec processes"},
	wrapper{begin: "Warning: apply_patch was requested via"},
	wrapper{begin: "Warning: Your account was flagged for"},
	wrapper{"# AGENTS.md", "</INSTRUCTIONS>"}, wrapper{"# Context from my IDE setup:", "## My request for Codex:"})

// prompt adds a text that came under the user's role. The wrappers at its start
// and a reminder at its end are the harness's, and what is left is the author's.
func prompt(events []Event, wrappers []wrapper, author, text string) []Event {
	text = strings.TrimSpace(text)
	end, stops := 0, false
	for {
		rest := strings.TrimLeft(text[end:], " \t\r\n")
		size := wrapped(wrappers, rest)
		if size == 0 {
			break
		}
		end = len(text) - len(rest) + size
		stops = stops || strings.HasPrefix(rest, interrupted) || strings.HasPrefix(rest, aborted)
	}
	events = say(events, chat.User, Injected, text[:end])
	if stops {
		events[len(events)-1].Interrupts = true
	}
	own := strings.TrimSpace(text[end:])
	rest := own
	for strings.HasSuffix(own, "</system-reminder>") && strings.Contains(own, reminder) {
		own = strings.TrimRight(own[:strings.LastIndex(own, reminder)], " \t\r\n")
	}
	events = say(events, chat.User, author, own)
	return say(events, chat.User, Injected, strings.TrimSpace(rest[len(own):]))
}

// wrapped is the length of the wrapper that text starts with, or 0.
func wrapped(wrappers []wrapper, text string) int {
	for _, w := range wrappers {
		if !strings.HasPrefix(text, w.begin) {
			continue
		}
		n := strings.Index(text, w.end)
		if n <= 0 {
			return len(text)
		}
		// A wrapper may quote its own closing tag.
		end := n + len(w.end)
		for strings.HasPrefix(w.end, "</") && w.begin[0] == '<' {
			more := strings.Index(text[end:], w.end)
			if more < 0 || strings.Contains(text[end:end+more], w.begin[:len(w.begin)-1]) {
				break
			}
			end += more + len(w.end)
		}
		return end
	}
	return 0
}
