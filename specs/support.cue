// A shop's agent, with tools, and customers whom a model plays. docs/conversations.md explains it.
purpose: {
	question:    "Given a procedure beside the policy, does the agent leave more orders as they should be?"
	if_accepted: "the procedure goes into the agent's prompt"
	if_rejected: "the policy stays as it is"
}

// The simulated model reads no prompt, so here any difference is luck.
// For a real model on both sides, put this in place of the line below, and freeze again:
// _model: {endpoint: "https://api.openai.com/v1", name: "gpt-6-luna", key_env: "OPENAI_API_KEY"}
_model: simulated: care: 0.8

arms: {
	incumbent: {model: _model, system: "support/policy.md"}
	procedure: {model: _model, system: "support/procedure.md"}
}
scenes: shop: {
	cases: "support/customers.csv"
	world: "support/shop.jsonnet" // its axis resolved reads the order as the talk left it
	conversation: {model: _model, brief: "{{brief}}", turns: 6}
	axes: looked: called: {tool: "get_order", arguments: order: "{{order}}"}
}
gate: "support/gate.cue"
budget: tokens: 3000000
