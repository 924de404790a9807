package strict

import "strings"

func hearMessages(h *hearing, request object) {
	if h.Header.Get("Anthropic-Version") == "" {
		h.refuse("anthropic-version: header is required")
	}
	for _, name := range []string{"temperature", "top_p", "top_k"} {
		if h.server.Bind && request[name] != nil {
			h.refuse("`%s` is deprecated for this model.", name)
		}
	}
	for _, tool := range asObjects(request["tools"]) {
		h.tool(asText(tool["name"]))
	}
	if request["system"] != "" {
		hearGivenBlocks(h, "system", asParts(request["system"]), path{"system"})
	}

	binding := asObject(asObject(request["thinking"])["block_binding"])
	mayDrop := binding["prefix_mismatch_behavior"] == "drop_block"
	for i, message := range asObjects(request["messages"]) {
		at, blocks := path{"messages", i}, asParts(message["content"])
		if len(blocks) == 0 {
			h.refuse("%s: all messages must have non-empty content", at.dotted())
			continue
		}
		if message["role"] == "assistant" {
			h.settle()
			hearMessagesTurn(h, blocks, at, mayDrop)
			continue
		}
		hearGivenBlocks(h, asText(message["role"]), blocks, at)
		h.settle()
	}
}

// hearGivenBlocks reads blocks that the model did not write. Results must come first.
func hearGivenBlocks(h *hearing, role string, blocks []object, at path) {
	for _, block := range blocks {
		switch block["type"] {
		case "tool_result":
			hearResultBlock(h, block, at)
		case "image":
			h.settle()
			h.image(sourceURL(block))
		default:
			h.settle()
			h.say(role, nonBlankText(h, block, at))
		}
	}
}

func hearResultBlock(h *hearing, block object, at path) {
	h.result(asText(block["tool_use_id"]), textOf(block["content"]))
	inner := asObjects(block["content"])
	if block["is_error"] == true && len(inner) == 0 && asText(block["content"]) == "" {
		h.refuse("%s: tool_result: content cannot be empty if `is_error` is true", at.dotted())
	}
	for _, part := range inner {
		if part["type"] == "image" {
			h.image(sourceURL(part))
		} else {
			nonBlankText(h, part, at)
		}
	}
}

func nonBlankText(h *hearing, block object, at path) string {
	text := asText(block["text"])
	if strings.TrimSpace(text) == "" {
		h.refuse("%s: text content blocks must contain non-whitespace text", at.dotted())
	}
	return text
}

func sourceURL(image object) string {
	source := asObject(image["source"])
	if source["type"] == "url" {
		return asText(source["url"])
	}
	return "data:" + asText(source["media_type"]) + ";base64," + asText(source["data"])
}

func hearMessagesTurn(h *hearing, blocks []object, at path, mayDrop bool) {
	back := readMessagesTurn(h, blocks, at)
	first := at.to("content", 0).dotted()
	switch found := h.judge(back, at); {
	case found == lostThought:
		h.refuse("%s.type: Expected `thinking` or `redacted_thinking`, but found `%s`.", first, blocks[0]["type"])
	case found == changedThought:
		h.refuse("%s: Invalid `signature` in `thinking` block", first)
	case found == rebound && h.server.Bind && mayDrop:
		back.thought = ""
		h.dropped = append(h.dropped, object{
			"type": "thinking_dropped", "path": first, "reason": "prefix_binding_mismatch",
		})
	case found == rebound && h.server.Bind:
		h.refuse("%s: Invalid `signature` in `thinking` block. The block is bound to a different conversation. "+
			"Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` to \"drop_block\". "+
			"That setting requires the `%s` value in the `anthropic-beta` header.", first, bindingBeta)
	}

	h.think(back.thought)
	for _, block := range blocks {
		switch block["type"] {
		case "text":
			h.say("assistant", nonBlankText(h, block, at))
		case "tool_use":
			h.call(asText(block["id"]), asText(block["name"]), encode(block["input"]))
		}
	}
}

func readMessagesTurn(h *hearing, blocks []object, at path) turn {
	back := turn{calls: map[string]any{}, prefix: h.prefix()}
	for i, block := range blocks {
		place := at.to("content", i).dotted()
		switch block["type"] {
		case "text":
			back.text += asText(block["text"])
			back.state = block[novelOnTurn]
		case "tool_use":
			back.calls[asText(block["id"])] = block[novelOnCall]
		case "redacted_thinking":
			h.refuse("%s: Invalid `data` in `redacted_thinking` block", place) // this server writes none
		default:
			back.thought, back.signature = asText(block["thinking"]), asText(block["signature"])
			switch {
			case i > 0:
				h.refuse("%s: `thinking` blocks must remain as they were in the original response.", place)
			case len(blocks) == 1:
				h.refuse("%s: The final block in an assistant message cannot be `thinking`.", at.dotted())
			case back.signature == "":
				h.refuse("%s: Invalid `signature` in `thinking` block", place)
			}
		}
	}
	return back
}
