package recorded

import (
	"regexp"
	"strings"
)

// agentErrorNames are how Harbor, terminal-bench, tau2 and common harnesses name the ways in which an agent
// itself fails. A bare "timeout" is not among them, since a server or a container may have been the slow one.
// Python may put a module's name first.
var agentErrorNames = regexp.MustCompile(`^(?:\w+\.)*(?:` + strings.Join([]string{
	`agent(?:timeout|timedout|safetyrefusal)`,
	`nonzeroagentexitcode`,
	`(?:context(?:window|length)|output(?:token|length))exceeded`,
	`contentpolicyviolation`,
	`fatalllmparse`,
	`max(?:steps|turns|iterations)`,
	`(?:step|turn)limit`,
	`toomanyerrors`,
}, "|") + `)(?:error|exception|exceeded|reached|hit)*(?:$|[^a-z]|after|of\d|at\d)`)

var nameBreaks = strings.NewReplacer("_", "", "-", "", " ", "")

// isAgentError reports whether an error starts with a name that shows it to be the agent's own.
func isAgentError(message string) bool {
	return agentErrorNames.MatchString(nameBreaks.Replace(tidy(message)))
}
