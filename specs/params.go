package specs

import (
	"encoding/json"

	"cuelang.org/go/cue"
)

func readParams(n node) map[string]json.RawMessage {
	params := map[string]json.RawMessage{}
	for _, p := range n.fields() {
		switch {
		case p.name == "model", p.name == "messages":
			p.mistake("is set by masterwork").hint("remove it; the model's name goes in name")
		case p.name == "seed" && !p.is(cue.NullKind):
			p.mistake("would give every cell the same random seed").
				hint("use the spec's seeds; seed: null sends no seed at all")
		case p.name == "stream" && p.flag():
			p.mistake("is not supported among the params").hint("write stream: true on the model itself")
		case p.name == "n" && p.intOr(1) != 1:
			p.mistake("is not supported: a cell is one whole reply").hint("remove it")
		}
		params[p.name], _ = p.value.MarshalJSON() // the whole file has been marshalled already
	}
	return params
}

// checkParamsOfAPI refuses the params that one API's requests cannot have.
func checkParamsOfAPI(params node, api string) {
	for _, p := range params.fields() {
		switch {
		case api == "anthropic" && p.name == "system", api == "responses" && p.name == "instructions":
			p.mistake("is set by masterwork").hint("put the text in a file, and name that in the arm's system")
		case api != "responses":
			continue
		case p.name == "input":
			p.mistake("is set by masterwork").hint("remove it; the question goes in the scene's ask")
		case p.name == "previous_response_id", p.name == "conversation", p.name == "background" && p.flag():
			p.mistake("needs the server to keep state, which cells may not share").hint("remove it")
		case p.name == "max_tokens", p.name == "max_completion_tokens":
			p.mistake("is not a field of the Responses API").hint("write max_output_tokens in its place")
		}
	}
}
