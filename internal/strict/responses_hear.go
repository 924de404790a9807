package strict

import (
	"net/http"
	"strings"
)

func hearResponses(h *hearing, request object) {
	// The real server would take these. It is masterwork that promises to leave nothing with a vendor.
	if request["store"] != false || request["previous_response_id"] != nil || request["conversation"] != nil {
		h.refuse("'store' must be false, and each request must hold its whole conversation.")
	}
	for _, tool := range asObjects(request["tools"]) {
		h.tool(asText(tool["name"]))
	}
	h.say("system", asText(request["instructions"]))
	h.say("user", asText(request["input"]))

	items := asObjects(request["input"])
	checkItemIDs(h, items)
	for i := 0; i < len(items); {
		if n := turnLength(items[i:]); n > 0 {
			h.settle()
			hearResponsesTurn(h, items[i:i+n], path{"input", i})
			i += n
			continue
		}
		hearGivenItem(h, items[i])
		i++
	}
}

var idPrefixes = map[string]string{"message": "msg", "reasoning": "rs", "function_call": "fc"}

func checkItemIDs(h *hearing, items []object) {
	seen := map[string]bool{}
	for i, item := range items {
		id := asText(item["id"])
		if id == "" {
			continue
		}
		if prefix := idPrefixes[itemKind(item)]; !strings.HasPrefix(id, prefix) {
			h.refuse("Invalid 'input[%d].id': '%s'. Expected an ID that begins with '%s'.", i, id, prefix)
		}
		if seen[id] {
			h.refuse("Duplicate item found with id %s. Remove duplicate items from your input and try again.", id)
		}
		seen[id] = true
	}
}

// turnLength counts the first items that make one turn of the model's: its reasoning, its message, then its calls.
func turnLength(items []object) (n int) {
	if items[n]["type"] == "reasoning" {
		n++
	}
	if n < len(items) && items[n]["role"] == "assistant" {
		n++
	}
	for n < len(items) && items[n]["type"] == "function_call" {
		n++
	}
	return n
}

// hearGivenItem reads an item that the model did not write.
func hearGivenItem(h *hearing, item object) {
	isResult := item["type"] == "function_call_output"
	parts := asParts(item["content"])
	if isResult {
		parts = asParts(item["output"])
		h.result(asText(item["call_id"]), textOf(item["output"]))
	} else {
		h.settle()
	}
	for _, part := range parts {
		if part["type"] == "input_image" {
			h.image(asText(part["image_url"]))
		} else if !isResult {
			h.say(asText(item["role"]), asText(part["text"]))
		}
	}
}

func hearResponsesTurn(h *hearing, items []object, at path) {
	back := turn{calls: map[string]any{}}
	for _, item := range items {
		switch itemKind(item) {
		case "reasoning":
			back.thought, back.signature = textOf(item["summary"]), asText(item["encrypted_content"])
			h.think(back.thought)
			checkReasoningItem(h, item, len(items) > 1)
		case "message":
			back.text, back.phase, back.state = textOf(item["content"]), asText(item["phase"]), item[novelOnTurn]
			h.say("assistant", back.text)
		default:
			back.calls[asText(item["call_id"])] = item[novelOnCall]
			h.call(asText(item["call_id"]), asText(item["name"]), asText(item["arguments"]))
		}
	}
	switch h.judge(back, at) {
	case lostThought:
		h.refuse("Item '%s' of type '%s' was provided without its required 'reasoning' item.",
			at.indexed(), itemKind(items[0]))
	case changedThought:
		h.refuseWith(Error{
			Status: http.StatusBadRequest, code: "invalid_encrypted_content",
			Message: "The encrypted content for item " + asText(items[0]["id"]) + " could not be verified.",
		})
	case lostPhase:
		h.refuse("%s: the 'phase' of an assistant's message must be passed back unchanged.", at.indexed())
	}
}

func checkReasoningItem(h *hearing, item object, followed bool) {
	id := asText(item["id"])
	if asText(item["encrypted_content"]) == "" {
		h.refuseWith(Error{
			Status:  http.StatusNotFound,
			Message: "Item with id '" + id + "' not found. Items are not persisted when `store` is set to false.",
		})
	}
	if !followed {
		h.refuse("Item '%s' of type 'reasoning' was provided without its required following item.", id)
	}
}
