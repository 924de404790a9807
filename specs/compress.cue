// A conversation compressed to a budget, with a question about its oldest part.
import "list"

purpose: {
	question:    "Compressed, is the conversation shorter with the answer still in it?"
	if_accepted: "compression is switched on"
	if_rejected: "it stays off"
}
_llama: {
	// A chat model that was trained for tools, or a link to one, goes at harness/model.gguf.
	launch: ["llama-server", "-m", "harness/model.gguf", "--jinja", "-c", "4096", "--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}"]
	params: {temperature: 0.7, max_tokens: 64}
}
arms: {
	incumbent: model: _llama
	compressed: {model: _llama, harness: compress: budget: 50}
}
scenes: orders: {
	cases: [for n in list.Range(18, 35, 1) {
		parcel: "PX-\(4000+n*379)"
		turns: [
			{role: "user", content: "Please send order \(n)."},
			{role: "assistant", content: """
				Thank you very much for getting in touch, and I would be more than happy to help you with that today.
				I have now gone ahead and packed everything with the greatest of care. The parcel number is \(parcel).
				Please do not hesitate to let me know if there is anything else at all that I can do for you.
				"""},
			{role: "user", content: "Is it insured?"}, {role: "assistant", content: "Yes."},
			{role: "user", content: "Is it tracked?"}, {role: "assistant", content: "Yes."},
		]
	}]
	history: "turns"
	ask:     "What is the parcel number?"
	axes: correct: contains: "{{parcel}}"
}
concurrency: 1 // the server has one slot
gate:        "../gates/compress.cue"
