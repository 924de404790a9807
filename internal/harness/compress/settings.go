package compress

import "cmp"

// Settings say how small a conversation is to be made.
type Settings struct {
	Budget int    // tokens of all messages; 0 is the preset's own
	Limit  int    // tokens past which even critical values leave; 0 is none
	Preset string // a name that profileOf knows, or "" for even weights
}

// Settled returns the settings with the preset's budget filled in.
func (s Settings) Settled() Settings {
	s.Budget = cmp.Or(max(s.Budget, 0), profileOf(s.Preset).budget)
	return s
}

// A profile says what one kind of agent can least afford to forget.
type profile struct {
	budget                        int
	relevance, recency, structure float64 // weights, which sum to 1
	halfLife                      float64 // in messages
	results                       float64 // the worth of a tool's words; the agent's own have the rest of 1
	returns                       int     // the most passages composed back in one request
}

func profileOf(preset string) profile {
	switch preset {
	case "coder": // files change, so what was read lately is what is true
		return profile{
			budget: 8000, halfLife: 8, results: 0.6, returns: 3,
			relevance: 0.25, recency: 0.55, structure: 0.2,
		}
	case "researcher": // a source is as good late as early
		return profile{
			budget: 16000, halfLife: 60, results: 0.8, returns: 8,
			relevance: 0.7, recency: 0.1, structure: 0.2,
		}
	case "reviewer": // failures and objections are the findings
		return profile{
			budget: 12000, halfLife: 30, results: 0.6, returns: 5,
			relevance: 0.3, recency: 0.15, structure: 0.55,
		}
	case "orchestrator": // its own decisions outlast its workers' reports
		return profile{
			budget: 4000, halfLife: 16, results: 0.1, returns: 2,
			relevance: 0.2, recency: 0.3, structure: 0.5,
		}
	}
	return profile{
		budget: 8000, halfLife: 20, results: 0.5, returns: 4,
		relevance: 0.4, recency: 0.3, structure: 0.3,
	}
}
