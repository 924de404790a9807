package strict

import "strings"

// These follow the request types of the anthropic SDK, for a client that defines its own tools.

const bindingBeta = "thinking-binding-controls-2026-08-01"

var (
	cacheControl = fields{"type!": oneOf("ephemeral"), "ttl": oneOf("5m", "1h")}.only

	textBlock  = fields{"text!": aString, "cache_control?": cacheControl, "citations?": listOf(anObject)}
	imageBlock = fields{
		"cache_control?": cacheControl, "transformations?": anObject,
		"source!": kinds{
			"base64": {"media_type!": oneOf("image/jpeg", "image/png", "image/gif", "image/webp"), "data!": someBase64},
			"url":    {"url!": aLink},
		}.by("type"),
	}
	resultBlock = fields{
		"tool_use_id!": aName, "is_error": aBoolean, "status": aString, "toolset_name?": aString,
		"content": blocksOf(kinds{"text": textBlock, "image": imageBlock}), "cache_control?": cacheControl,
	}
)

var messagesFields = fields{
	"model!": aString, "max_tokens!": atLeast(1), "stream": aBoolean, "stop_sequences": listOf(aString),
	"cache_control?": cacheControl, "container?": unread, "diagnostics?": anObject, "inference_geo?": aString,
	"service_tier": oneOf("auto", "standard_only"), "speed?": oneOf("standard", "fast"),
	// The SDK has dropped these three, but older models take them.
	"temperature": aNumber, "top_p": aNumber, "top_k": anInteger,

	"system":   blocksOf(kinds{"text": textBlock}),
	"metadata": fields{"user_id?": aString}.only,
	"output_config": fields{
		"effort?": oneOf("low", "medium", "high", "xhigh", "max"),
		"format?": kinds{"json_schema": {"schema!": anObject}}.by("type"),
	}.only,
	"tools": listOf(fields{
		"name!": aName, "input_schema!": aToolSchema, "description": aString, "type?": oneOf("custom"),
		"strict": aBoolean, "cache_control?": cacheControl, "allowed_callers": unread, "defer_loading": aBoolean,
		"eager_input_streaming?": aBoolean, "input_examples": listOf(anObject),
	}.only),
	"tool_choice": kinds{
		"none": {},
		"auto": {"disable_parallel_tool_use": aBoolean},
		"any":  {"disable_parallel_tool_use": aBoolean},
		"tool": {"disable_parallel_tool_use": aBoolean, "name!": aName},
	}.by("type"),
}

func blocksOf(blocks kinds) shape { return stringOr(aString, listOf(blocks.by("type"))) }

func messagesShape(h *hearing) shape {
	adaptive := fields{"display?": oneOf("summarized", "omitted")}
	if strings.Contains(strings.Join(h.Header.Values("Anthropic-Beta"), ","), bindingBeta) {
		adaptive["block_binding?"] = fields{"prefix_mismatch_behavior?": oneOf("error", "drop_block")}.only
	}
	thinking := kinds{
		"adaptive": adaptive, "enabled": adaptive.with(fields{"budget_tokens!": atLeast(1024)}),
		"disabled": {}, "between_tools": {},
	}
	roles := kinds{
		"system": {"content!": blocksOf(kinds{"text": textBlock})},
		"user":   {"content!": blocksOf(kinds{"text": textBlock, "image": imageBlock, "tool_result": resultBlock})},
		"assistant": {"content!": blocksOf(kinds{
			"text":              h.novel(novelOnTurn, textBlock),
			"thinking":          {"thinking!": aString, "signature!": aString},
			"redacted_thinking": {"data!": aString},
			"tool_use": h.novel(novelOnCall, fields{
				"id!": aName, "name!": aName, "input!": anObject,
				"cache_control?": cacheControl, "caller": anObject, "toolset_name?": aString,
			}),
		})},
	}
	return messagesFields.with(fields{"thinking": thinking.by("type"), "messages!": someOf(roles.by("role"))}).only
}
