package strict

// These follow the request types of the openai and mistralai SDKs.

var (
	cacheBreakpoint = fields{"mode!": oneOf("explicit"), "ttl": oneOf("30m", "12h")}.only
	imageDetail     = oneOf("auto", "low", "high", "original")
	reasoningEffort = oneOf("none", "minimal", "low", "medium", "high", "xhigh", "max")
	schemaFormat    = fields{"name!": aName, "description": aString, "schema": anObject, "strict?": aBoolean}
	chatFunction    = fields{"name!": aName, "description": aString, "parameters": aToolSchema, "strict?": aBoolean}
)

// chatFields are those that all three vendors take.
var chatFields = fields{
	"model!": aString, "stream?": aBoolean, "max_tokens?": atLeast(1), "n?": atLeast(1),
	"temperature?": aNumber, "top_p?": aNumber, "presence_penalty?": aNumber,
	"stop?": stringOr(aString, listOf(aString)), "reasoning_effort?": reasoningEffort,
	"parallel_tool_calls": aBoolean, "service_tier?": aString,
	"response_format": kinds{
		"text": {}, "json_object": {}, "json_schema": {"json_schema!": schemaFormat.only},
	}.by("type"),
	"tools": someOf(kinds{"function": {"function!": chatFunction.only}}.by("type")),
	"tool_choice": stringOr(oneOf("none", "auto", "required"), kinds{
		"function":      {"function!": fields{"name!": aName}.only},
		"allowed_tools": {"allowed_tools!": anObject},
	}.by("type")),
}

var geminiFields = chatFields.with(fields{
	"max_completion_tokens?": atLeast(1), "modalities?": unread, "audio?": unread, "user": aString,
	"stream_options?": fields{"include_usage": aBoolean}.only, "extra_body": anObject,
})

var openAIFields = chatFields.with(fields{
	"max_completion_tokens?": atLeast(1), "modalities?": unread, "audio?": unread, "user": aString,
	"stream_options?": fields{"include_usage": aBoolean, "include_obfuscation": aBoolean}.only,

	"seed?": anInteger, "store?": aBoolean, "frequency_penalty?": aNumber, "logit_bias?": anObject,
	"logprobs?": aBoolean, "top_logprobs?": anInteger, "metadata?": anObject, "moderation?": anObject,
	"prediction?": anObject, "verbosity?": oneOf("low", "medium", "high"), "safety_identifier?": aString,
	"prompt_cache_key?": aString, "prompt_cache_options": anObject, "prompt_cache_retention?": aString,
	"function_call": unread, "functions": unread, "web_search_options": anObject,
})

// Mistral has no stream_options, and always ends a stream with its usage.
var mistralFields = chatFields.with(fields{
	"random_seed?": anInteger, "frequency_penalty?": aNumber, "repetition_penalty?": aNumber, "top_k?": anInteger,
	"min_tokens?": anInteger, "logprobs?": aBoolean, "top_logprobs?": anInteger, "prompt_logprobs?": aBoolean,
	"top_prompt_logprobs?": anInteger, "metadata?": anObject, "prediction": anObject, "prompt_mode?": aString,
	"guardrails?": unread, "prompt_cache_key?": aString, "watermarking?": aBoolean, "safe_prompt": aBoolean,
})

func chatShape(h *hearing) shape {
	top := map[Vendor]fields{Chat: openAIFields, Gemini: geminiFields, Mistral: mistralFields}[h.server.Vendor]
	return top.with(fields{"messages!": someOf(chatRoles(h).by("role"))}).only
}

func chatRoles(h *hearing) kinds {
	content := func(parts kinds) shape { return stringOr(aString, someOf(parts.by("type"))) }
	text := fields{"text!": aString}
	image := fields{"image_url!": fields{"url!": anImageURL, "detail": imageDetail}.only}
	call := h.novel(novelOnCall, fields{
		"id!": aName, "type!": oneOf("function"),
		"function!": fields{"name!": aName, "arguments!": someArguments}.only,
	})

	if h.server.Vendor == Mistral {
		thinking := fields{
			"thinking!": listOf(kinds{"text": text}.by("type")), "signature?": aString, "closed": aBoolean,
		}
		return kinds{
			"system": {"content!": content(kinds{"text": text})},
			"user":   {"content!": content(kinds{"text": text, "image_url": image})},
			"tool":   {"content!": content(kinds{"text": text}), "tool_call_id!": aString, "name?": aString},
			"assistant": h.novel(novelOnTurn, fields{
				"content?": content(kinds{"text": text, "thinking": thinking}), "prefix": aBoolean,
				"tool_calls?": listOf(call.with(fields{"index": anInteger}).only),
			}),
		}
	}

	assistant := h.novel(novelOnTurn, fields{
		"content?": content(kinds{"text": text, "refusal": {"refusal!": aString}}),
		"name":     aString, "refusal?": aString, "audio?": anObject, "function_call?": anObject,
	})
	if h.server.Vendor == Gemini {
		call["extra_content"] = fields{"google!": fields{"thought_signature!": aString}.only}.only
	} else {
		assistant["reasoning_content?"] = aString
		text["prompt_cache_breakpoint"] = cacheBreakpoint
		image["prompt_cache_breakpoint"] = cacheBreakpoint
	}
	assistant["tool_calls"] = someOf(call.only)
	system := fields{"content!": content(kinds{"text": text}), "name": aString}
	return kinds{
		"system": system, "developer": system, "assistant": assistant,
		"user": {"content!": content(kinds{"text": text, "image_url": image}), "name": aString},
		"tool": {"content!": content(kinds{"text": text}), "tool_call_id!": aString},
	}
}
