package provider

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// An outcome is what a response comes to.
type outcome int

const (
	// The model may have started, so asking again may erase what it did. All that the table lacks is this.
	doubtfulRedraw outcome = iota
	// The model cannot have started.
	freeRedraw

	// The rest are the arm's own. They are scored or fail the cell, and are never asked for again.
	answered
	cutOff
	refused
	overflowed
	badCall
)

const statusOverloaded = 529 // Anthropic's

// brokeSchema is Anthropic's finish reason for output that did not fit its schema, and is not to be used.
const brokeSchema = "schema_enforcement_failed"

// turnedAwayWithin is how soon a 503 or a 529 must come. A later one may be a gateway that cut a slow reply.
const turnedAwayWithin = 2 * time.Second

// outcomes sorts every finish reason and every error. The first row that fits is taken.
// docs/redraws.md has the same table in words.
var outcomes = []struct {
	outcome outcome
	// finishes are the finish reasons of all APIs, in lower case and with spaces between them.
	finishes string
	fits     func(serverError) bool
}{
	// Bad calls come first, since their errors quote the model, whose words could fit any other row.
	{outcome: badCall, fits: isUnparsedCall},
	{
		outcome:  badCall,
		finishes: "malformed_function_call malformed_tool_use unexpected_tool_call too_many_tool_calls " + brokeSchema,
		fits:     says(`tool_use_failed|output_parse_failed|invalid sequence as part of ToolUse`),
	},
	{
		outcome:  answered,
		finishes: "stop end_turn stop_sequence eos eos_token complete tool_calls tool_call tool_use function_call",
		fits:     says(`json_validate_failed`),
	},
	{
		outcome: cutOff,
		finishes: "length model_length max_tokens max_output_tokens pause_turn repetition " +
			"max_messages reasoning_deadline_exceeded",
		fits: says(`model output limit was reached`),
	},
	{
		// As a finish reason, this is a cut-off if it left any text.
		outcome:  overflowed,
		finishes: "model_context_window_exceeded",
		fits: says(`exceed_context_size|context_length_exceeded|maximum context length|prompt is too long` +
			`|exceeds the (available )?context|exceed context limit|exceeds the maximum number of tokens allowed` +
			`|input is too long|too many input tokens|longer than the model.{1,6}s context length` +
			`|tokens\) exceeds the maximum allowed length|input tokens exceed the configured limit`),
	},
	{
		outcome: refused,
		finishes: "content_filter content_filtered refusal safety recitation prohibited_content blocklist spii " +
			"guardrail_intervened sensitive",
		fits: says(`\bcontent_filter\b|\binvalid_prompt\b|content_policy_violation|ResponsibleAIPolicyViolation` +
			`|blocked by content filtering|Content Exists Risk|data_inspection_failed|input was flagged` +
			`|\bbio_policy\b|misalignment_policy_violation`),
	},
	{
		outcome: doubtfulRedraw,
		finishes: "error abort aborted insufficient_system_resource network_error " +
			"failed cancelled queued in_progress incomplete steered",
	},
	{outcome: freeRedraw, fits: isTurnedAway},
}

// says fits an error about the request whose body holds these words. An error about
// the key, the quota or the server is never the arm's own, whatever it holds.
func says(pattern string) func(serverError) bool {
	words := regexp.MustCompile("(?i)" + pattern)
	return func(e serverError) bool {
		return e.Status < 500 && !slices.Contains(beforeModel, e.Status) && words.MatchString(e.Source)
	}
}

// beforeModel are the statuses that a server gives before it asks the model.
var beforeModel = []int{http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusTooManyRequests}

// isTurnedAway goes by the response's own status. An error inside a 200 may follow half a reply.
func isTurnedAway(e serverError) bool {
	status := e.response.status
	overloaded := status == http.StatusServiceUnavailable || status == statusOverloaded
	badKey := status == http.StatusBadRequest && e.refusesKey()
	return slices.Contains(beforeModel, status) || badKey || overloaded && e.response.took <= turnedAwayWithin
}

func isUnparsedCall(e serverError) bool {
	return e.tools && e.Status >= 500 && unparsed.MatchString(e.Message)
}

func outcomeOfError(e serverError) outcome {
	for _, row := range outcomes {
		if row.fits != nil && row.fits(e) {
			return row.outcome
		}
	}
	return doubtfulRedraw
}

// outcomeOfFinish also reads a reason of two parts, such as Gemini's "content_filter: SAFETY".
// Its last part is the more exact, and a first part alone is never taken for a whole answer.
func outcomeOfFinish(reason string) outcome {
	general, exact, compound := strings.Cut(strings.ToLower(reason), ":")
	if !compound {
		return finishes[general]
	}
	for _, part := range []string{strings.TrimSpace(exact), general} {
		if found := finishes[part]; found > answered {
			return found
		}
	}
	return doubtfulRedraw
}

// finishes is the table by finish reason.
var finishes = func() map[string]outcome {
	byReason := map[string]outcome{}
	for _, row := range outcomes {
		for reason := range strings.FieldsSeq(row.finishes) {
			byReason[reason] = row.outcome
		}
	}
	return byReason
}()
