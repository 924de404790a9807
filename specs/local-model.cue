// A real ceremony and a real verdict, on a model that runs on your machine.
//
// Put llama.cpp's llama-server on your PATH, and a chat model (or a link to one)
// at local-model/model.gguf. An instruction-tuned model of 7B or more gives
// the ceremony a fair chance. Then:
//
//	masterwork freeze specs/local-model.cue
//	masterwork run specs/local-model.cue
name: "local-model"
purpose: {
	question:    "With a piece made from the starter tales, does the model say more often what a note leaves out?"
	if_accepted: "the piece becomes its system prompt"
	if_rejected: "the corpus is revised"
}
_llama: {
	// To have llama-server fetch a model, write "-hf", "OWNER/REPO:QUANT" in place of "-m" and the file.
	launch: [
		"llama-server", "-m", "local-model/model.gguf", "--jinja", "-c", "8192",
		"--parallel", "1", "--host", "127.0.0.1", "--port", "{{port}}",
	]
	params: {temperature: 0.7, max_tokens: *48 | int}
}
arms: {
	incumbent: model: _llama
	apprentice: {
		model: _llama
		piece: {
			file:   "local-model/apprentice.md"
			corpus: "../corpus/starter"
			// A cut-off answer seals nothing, and without the penalty a small model may never stop.
			model: _llama & {params: {max_tokens: 900, repeat_penalty: 1.1, repeat_last_n: 256}}
		}
	}
}
scenes: notes: {
	cases: "local-model/notes.csv"
	ask: """
		Note: {{note}}
		Question: {{question}}
		Answer in a word or two. If the note does not say, answer: unknown
		"""
	axes: correct: {contains: "{{answer}}", ignore_case: true}
}
concurrency: 1 // the server has one slot
gate:        "local-model/gate.cue"
