package strict

// These follow the request types of the openai SDK, for a client whose only tools are functions.

var responsesFields = fields{
	"model!": aString, "instructions?": aString, "stream?": aBoolean, "store?": aBoolean,
	"max_output_tokens?": atLeast(16), "max_tool_calls?": anInteger, "parallel_tool_calls?": aBoolean,
	"temperature?": aNumber, "top_p?": aNumber, "top_logprobs?": anInteger, "truncation?": oneOf("auto", "disabled"),
	"metadata?": anObject, "moderation?": anObject, "user": aString, "safety_identifier?": aString,
	"prompt_cache_key?": aString, "prompt_cache_options": anObject, "prompt_cache_retention?": aString,
	"service_tier?": aString, "storage_routing?": anObject, "access_programs": anObject, "image": anObject,
	"background?": aBoolean, "background_options": anObject, "context_management?": unread,
	"conversation?": unread, "previous_response_id?": aString, "prompt?": anObject,

	"stream_options?": fields{"include_obfuscation": aBoolean}.only,
	"include?":        listOf(oneOf("reasoning.encrypted_content", "message.output_text.logprobs")),
	"reasoning?": fields{
		"effort?": reasoningEffort, "summary?": oneOf("auto", "concise", "detailed"), "generate_summary?": aString,
		"context?": oneOf("auto", "current_turn", "all_turns"), "mode": aString, "experimental": anObject,
	}.only,
	"text": fields{
		"verbosity?": oneOf("low", "medium", "high"),
		"format":     kinds{"text": {}, "json_object": {}, "json_schema": schemaFormat}.by("type"),
	}.only,
	"tools": listOf(kinds{"function": {
		"name!": aName, "description?": aString, "parameters!": aToolSchema, "strict!": aBoolean,
		"async": aBoolean, "allowed_callers?": unread, "defer_loading": aBoolean, "output_schema?": anObject,
	}}.by("type")),
	"tool_choice": stringOr(oneOf("none", "auto", "required"), kinds{
		"function":      {"name!": aName},
		"allowed_tools": {"mode!": oneOf("auto", "required"), "tools!": listOf(anObject)},
	}.by("type")),
}

var (
	itemStatus = oneOf("in_progress", "completed", "incomplete")

	inputContent = stringOr(aString, listOf(kinds{
		"input_text": {"text!": aString, "prompt_cache_breakpoint?": cacheBreakpoint},
		"input_image": {
			"image_url!": anImageURL, "file_id?": aString, "detail?": imageDetail,
			"prompt_cache_breakpoint?": cacheBreakpoint,
		},
	}.by("type")))

	// The SDK requires annotations, and an id and a status on their message. The server does without them.
	outputContent = stringOr(aString, listOf(kinds{
		"output_text": {"text!": aString, "annotations": listOf(anObject), "logprobs": listOf(anObject)},
		"refusal":     {"refusal!": aString},
	}.by("type")))
)

func responsesShape(h *hearing) shape {
	given := fields{"type": aString, "content!": inputContent, "status": itemStatus}
	message := kinds{
		"system": given, "developer": given, "user": given,
		"assistant": h.novel(novelOnTurn, fields{
			"type": aString, "content!": outputContent, "id": aName, "status": itemStatus,
			"phase?": oneOf("commentary", "final_answer"),
		}),
	}.by("role")
	other := kinds{
		"reasoning": {
			"id!": aName, "encrypted_content?": aString, "status": itemStatus,
			"summary!": listOf(kinds{"summary_text": {"text!": aString}}.by("type")),
			"content":  listOf(kinds{"reasoning_text": {"text!": aString}}.by("type")),
		},
		"function_call": h.novel(novelOnCall, fields{
			"call_id!": aName, "name!": aName, "arguments!": someArguments,
			"id": aName, "status": itemStatus, "async": aBoolean, "caller?": anObject, "namespace": aString,
		}),
		"function_call_output": {
			"call_id!": aString, "output!": inputContent,
			"id?": aName, "status?": itemStatus, "name?": aString, "caller?": anObject, "namespace?": aString,
		},
	}.by("type")
	item := func(value any, at path) *flaw {
		if itemKind(asObject(value)) == "message" {
			return message(value, at)
		}
		return other(value, at)
	}
	return responsesFields.with(fields{"input!": stringOr(aString, someOf(item))}).only
}

// itemKind is an item's type, which a message may leave out.
func itemKind(item object) string {
	if item["type"] == nil {
		return "message"
	}
	return asText(item["type"])
}
