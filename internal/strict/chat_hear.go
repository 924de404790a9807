package strict

import "net/http"

// standIn is the signature that Gemini takes on a call that it did not write.
const standIn = "skip_thought_signature_validator"

func hearChat(h *hearing, request object) {
	h.wantsUsage = asObject(request["stream_options"])["include_usage"] == true
	for _, tool := range asObjects(request["tools"]) {
		h.tool(asText(asObject(tool["function"])["name"]))
	}
	messages := asObjects(request["messages"])
	lastUser := -1
	for i, message := range messages {
		if message["role"] == "user" {
			lastUser = i
		}
	}
	for i, message := range messages {
		role := asText(message["role"])
		if role == "tool" {
			h.result(asText(message["tool_call_id"]), textOf(message["content"]))
			continue
		}
		h.settle()
		if role == "assistant" {
			hearChatTurn(h, message, path{"messages", i}, i > lastUser)
			continue
		}
		if h.server.Vendor == Mistral && i > 0 && messages[i-1]["role"] == "tool" {
			h.refuseWith(Error{
				Status: http.StatusBadRequest, Kind: "invalid_request_message_order", code: "3230",
				Message: "Unexpected role '" + role + "' after role 'tool'",
			})
		}
		for _, part := range asParts(message["content"]) {
			h.say(role, asText(part["text"]))
			if part["type"] == "image_url" {
				h.image(asText(asObject(part["image_url"])["url"]))
			}
		}
	}
}

// hearChatTurn reads an assistant's turn. It is current if no user's turn comes after it.
func hearChatTurn(h *hearing, message object, at path, current bool) {
	calls := asObjects(message["tool_calls"])
	back := turn{
		text: textOf(message["content"]), thought: asText(message["reasoning_content"]),
		state: message[novelOnTurn], calls: map[string]any{},
	}
	if len(calls) == 0 && message["content"] == nil {
		h.refuse("Invalid value for '%s': expected a string, got null.", at.to("content").indexed())
	}
	if len(calls) == 0 && back.text == "" && h.server.Vendor == Mistral {
		h.refuse("Assistant message must have either content or tool_calls, but not none.")
	}
	afterText := false
	for _, part := range asParts(message["content"]) {
		if part["type"] != "thinking" {
			afterText = true
			continue
		}
		if afterText {
			h.refuse("%s: a thinking chunk must come before the text.", at.indexed())
		}
		back.thought += textOf(part["thinking"])
		back.signature += asText(part["signature"])
	}

	h.think(back.thought)
	h.say("assistant", back.text)
	for _, call := range calls {
		function := asObject(call["function"])
		h.call(asText(call["id"]), asText(function["name"]), asText(function["arguments"]))
		back.calls[asText(call["id"])] = call[novelOnCall]
	}

	if h.server.Vendor == Gemini {
		judgeGeminiTurn(h, back, calls, at, current)
		return
	}
	found := h.judge(back, at)
	switch {
	case found != lostThought && found != changedThought:
	case h.server.Vendor == Chat:
		h.refuse("The `reasoning_content` in the thinking mode must be passed back to the API.")
	default:
		h.refuse("%s: the thinking chunk and its signature must be passed back unchanged.", at.indexed())
	}
}

func judgeGeminiTurn(h *hearing, back turn, calls []object, at path, current bool) {
	if len(calls) == 0 {
		h.judge(back, at)
		return
	}
	back.signature = geminiSignature(calls[0])
	if back.signature == standIn {
		return
	}
	found := h.judge(back, at)
	if found == lostThought || current && back.signature == "" {
		h.refuse("Function call is missing a thought_signature in functionCall parts. This is required for tools to "+
			"work correctly, and missing thought_signature may lead to degraded model performance. Additional data, "+
			"function call `default_api:%s` , position %d.", asObject(calls[0]["function"])["name"], at[1])
	}
	for _, call := range calls[1:] {
		if signature := geminiSignature(call); signature != "" && signature != standIn {
			found = changedThought
		}
	}
	if found == changedThought {
		h.refuse("Corrupted thought signature.")
	}
}

func geminiSignature(call object) string {
	google := asObject(asObject(call["extra_content"])["google"])
	return asText(google["thought_signature"])
}
