package strict

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A spoiling is an edit to a sound request, with the status and a part of the body that it must get.
type spoiling struct {
	edit   string
	status int
	says   string
}

var spoilings = map[Vendor][]spoiling{
	// The messages are the system's, the user's, the assistant's and two results.
	Chat: {
		{`top_k = 1`, 400, "Unknown parameter: 'top_k'"},
		{`messages.2.tool_calls.0.function.x = 1`, 400, "Unknown parameter: 'messages[2].tool_calls[0].function.x'"},
		{`messages.2.tool_calls.0.index = 0`, 400, "Unknown parameter"},
		{`model`, 400, "Missing required parameter: 'model'"},
		{`seed = 1.5`, 400, "an integer"},
		{`tools = []`, 400, "at least 1 item"},
		{`tools.1 = @tools.0`, 400, "must be unique"},
		{`tools.0.function.parameters = {}`, 400, "JSON Schema"},
		{`tools; tool_choice = "auto"`, 400, "only allowed when 'tools'"},
		{`stream_options = {"include_usage": true}`, 400, "only allowed when 'stream'"},
		{`messages.2.reasoning_content`, 400, "must be passed back"},
		{`messages.2.reasoning_content = "other"`, 400, "must be passed back"},
		{`messages.2.x_turn_state`, 400, "x_turn_state"},
		{`messages.2.tool_calls.1.x_call_state = @messages.2.tool_calls.0.x_call_state`, 400, "x_call_state"},
		{`messages.2.tool_calls.0.function.arguments = "[]"`, 400, "a JSON object"},
		{`messages.2.tool_calls.1 = @messages.2.tool_calls.0`, 400, "used twice"},
		{`messages.4`, 400, "did not have response messages: b"},
		{`messages.4.tool_call_id = "c"`, 400, "'c' not found"},
		{`messages.5 = {"role": "assistant"}`, 400, "got null"},
		{`messages.3.content = @messages.1.content`, 400, "messages[3].content[0].type"},
		{`messages.1.content.0.image_url = "` + picture + `"`, 400, "expected an object"},
		{`messages.1.content.0.image_url.url = "AAAA"`, 400, "data URL"},
	},
	Gemini: {
		{`seed = 1`, 400, `[{"error":{"code":400,"message":"Invalid JSON payload received. Unknown name \"seed\"`},
		{`messages.2.tool_calls.0.extra_content`, 400, "missing a thought_signature"},
		{`messages.2.tool_calls.0.extra_content; messages.5 = @messages.1`, 400, "missing a thought_signature"},
		{`messages.2.tool_calls.0.extra_content.google.thought_signature = "x"`, 400, "Corrupted"},
		{`messages.2.tool_calls.1.extra_content = @messages.2.tool_calls.0.extra_content`, 400, "Corrupted"},
		{foreignCall, 400, "missing a thought_signature"},
		{foreignCall + `; messages.7 = @messages.1`, 200, ""},
		{foreignCall + `; messages.5.tool_calls.0.extra_content = {"google": {"thought_signature": "` + standIn + `"}}`, 200, ""},
	},
	Mistral: {
		{`seed = 1`, 422, `"message":{"detail":[{"input":1,"loc":["body","seed"],"msg":"Extra inputs are not permitted"`},
		{`stream = true; stream_options = {"include_usage": true}`, 422, "stream_options"},
		{`messages.2.reasoning_content = "hm"`, 422, "reasoning_content"},
		{`messages.2.content = "So."`, 400, "passed back unchanged"},
		{`messages.2.content.0.signature`, 400, "passed back unchanged"},
		{`messages.2.content.0.thinking.0.text = "other"`, 400, "passed back unchanged"},
		{`messages.2.content.2 = @messages.2.content.0; messages.2.content.0`, 400, "before the text"},
		{`messages.5 = @messages.1`, 400, "Unexpected role 'user' after role 'tool'"},
		{`messages.5 = {"role": "assistant", "content": ""}; messages.6 = @messages.1`, 400, "either content or tool_calls"},
		{`messages.5 = {"role": "assistant", "content": "Done."}; messages.6 = @messages.1`, 200, ""},
	},
	// The items are the system's, the user's, reasoning, a message, two calls and two results.
	Responses: {
		{`seed = 1`, 400, "Unknown parameter: 'seed'"},
		{`input.2.summary.0.x = 1`, 400, "Unknown parameter: 'input[2].summary[0].x'"},
		{`store`, 400, "'store' must be false"},
		{`tools.0.strict`, 400, "'tools[0].strict'"},
		{`max_output_tokens = 15`, 400, "at least 16"},
		{`input.2`, 400, "without its required 'reasoning' item"},
		{`input.2.encrypted_content`, 404, "not persisted"},
		{`input.2.encrypted_content = "x"`, 400, "invalid_encrypted_content"},
		{`input.8 = @input.2; input.8.id = "rs_2"`, 400, "without its required following item"},
		{`input.8 = @input.2; input.2 = @input.3; input.3 = @input.8; input.8`, 400, "without its required 'reasoning' item"},
		{`input.8 = @input.3`, 400, "Duplicate item"},
		{`input.4.id = "a"`, 400, "begins with 'fc'"},
		{`input.3.phase`, 400, "'phase'"},
		{`input.3.phase = "final_answer"`, 400, "'phase'"},
		{`input.3.content.0.type = "input_text"`, 400, "output_text"},
		{`input.3.x_turn_state`, 400, "x_turn_state"},
		{`input.4.x_call_state`, 400, "x_call_state"},
		{`input.4.arguments = "1"`, 400, "a JSON object"},
		{`input.7`, 400, "No tool output found for function call b"},
		{`input.5`, 400, "No tool call found"},
		{`input.1.content.0.image_url = {"url": "` + picture + `"}`, 400, "data URL"},
		{`input.6.output = @input.1.content`, 200, ""},
	},
	// The messages are the user's, the assistant's and the results. The assistant has thinking, text and two calls.
	Messages: {
		{`seed = 1`, 400, "seed: Extra inputs are not permitted"},
		{`messages.1.content.2.x = 1`, 400, "messages.1.content.2.x: Extra inputs"},
		{`max_tokens`, 400, "max_tokens: Field required"},
		{`temperature = 0`, 400, "deprecated"},
		{`messages.0.content.1.text = " "`, 400, "non-whitespace"},
		{`messages.0.content = []`, 400, "non-empty content"},
		{`messages.1.content.0`, 400, "Expected `thinking`"},
		{`messages.1.content.0.thinking = "other"`, 400, "Invalid `signature` in `thinking` block\""},
		{`messages.1.content.0.signature = "x"`, 400, "Invalid `signature` in `thinking` block\""},
		{`messages.1.content.4 = @messages.1.content.0; messages.1.content.0`, 400, "must remain as they were"},
		{`messages.1.content.1; messages.1.content.1; messages.1.content.1`, 400, "final block"},
		{`messages.1.content.1.x_turn_state`, 400, "x_turn_state"},
		{`messages.1.content.2.x_call_state`, 400, "x_call_state"},
		{`messages.1.content.2.input = "{}"`, 400, "should be an object"},
		{`messages.2.content.1`, 400, "without `tool_result` blocks immediately after: b"},
		{`messages.2.content.2 = @messages.2.content.0; messages.2.content.0 = @messages.0.content.1`, 400, "immediately after"},
		{`messages.2.content.1.tool_use_id = "c"`, 400, "unexpected `tool_use_id`"},
		{`messages.2.content.0.is_error = true; messages.2.content.0.content = ""`, 400, "cannot be empty"},
		{`messages.0.content.0.source.data = "` + picture + `"`, 400, "base64"},
		{`messages.0.content.0.source = {"type": "url", "url": "` + picture + `"}`, 400, "a link"},
		{`messages.1.content.4 = @messages.0.content.0`, 400, "messages.1.content.4.type"},
		{`messages.2.content.0.content = @messages.0.content`, 200, ""},
		{`system = "Be long."`, 400, "bound to a different conversation"},
		{`tools.0.description = "Adds."`, 400, "bound to a different conversation"},
		{`messages.0.content.1.text = "Product?"`, 400, "bound to a different conversation"},
		{dropBlock, 400, "thinking.block_binding: Extra inputs"},
	},
}

const (
	foreignCall = `messages.5 = {"role": "assistant", "tool_calls": [{"id": "z", "type": "function", "function": {"name": "add", "arguments": "{}"}}]}; ` +
		`messages.6 = {"role": "tool", "tool_call_id": "z", "content": "done"}`
	dropBlock = `thinking = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}`
)

func TestEachRefusalFires(t *testing.T) {
	for vendor, all := range spoilings {
		for _, s := range all {
			c := afterCalls(t, vendor)
			c.edit(s.edit)
			got := c.send()
			assert.Equal(t, s.status, got.Code, "%s: %s: %s", vendor, s.edit, got.Body)
			assert.Contains(t, got.Body.String(), s.says, "%s: %s", vendor, s.edit)
			assert.Equal(t, s.status != http.StatusOK, len(c.Refusals()) == 1, "%s: %s", vendor, s.edit)
		}
	}
}

func TestHeadersAreDemanded(t *testing.T) {
	for _, want := range []struct {
		vendor Vendor
		header string
		status int
	}{
		{Chat, "Authorization", 401}, {Gemini, "Authorization", 400},
		{Messages, "X-Api-Key", 401}, {Messages, "Anthropic-Version", 400},
	} {
		c := afterCalls(t, want.vendor)
		c.header.Del(want.header)
		assert.Equal(t, want.status, c.send().Code, want)
	}
}

func TestASignatureCannotMoveToAnotherTurn(t *testing.T) {
	c := afterCalls(t, Messages)
	c.Bind = false
	c.add(object{"role": "assistant", "content": lookUp(parse(t, c.send().Body.String()), "content")})
	c.edit(`messages.4 = @messages.0`)
	require.Equal(t, http.StatusOK, c.send().Code)

	c.edit(`messages.3.content.1 = @messages.3.content.0; messages.3.content.0 = @messages.1.content.0`)
	assert.Contains(t, c.send().Body.String(), "messages.3.content.0: Invalid `signature`")
}

func TestAChangedPrefixPassesUnboundOrWhenTheBlockMayBeDropped(t *testing.T) {
	c := afterCalls(t, Messages)
	c.Bind = false
	c.edit(`system = "Be long."`)
	require.Equal(t, http.StatusOK, c.send().Code)
	assert.Contains(t, c.Requests()[1].Lines, "thought hm")

	c.Bind = true
	c.edit(dropBlock)
	c.header.Set("Anthropic-Beta", "other,"+bindingBeta)
	assert.Contains(t, c.send().Body.String(), `"path":"messages.1.content.0","reason":"prefix_binding_mismatch"`)
	assert.NotContains(t, c.Requests()[2].Lines, "thought hm")
}
