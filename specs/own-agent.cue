// An agent that is a program, measured with no change to its code. docs/agents.md has the settings for others.
import "list"

purpose: question: "Told to use its calculator, does the agent get more products right?"

// The simulated model reads no prompt and calls no tool, so here any difference in right answers is luck.
// For a real model, put this in place of the line below:
// _model: {api: "responses", endpoint: "https://api.openai.com/v1", name: "gpt-6-luna", key_env: "OPENAI_API_KEY"}
_model: simulated: care: 0.8

_agent: {
	command: ["python3", "own-agent/agent.py", "{{input}}"]
	through: _model // the agent's calls go there by way of a proxy, which records them
	sandbox: true   // so the agent cannot read the answers below, or your key
}
arms: {
	incumbent: _agent
	told: {_agent, system: "own-agent/told.md"}
}
scenes: products: {
	cases: [for n in list.Range(1, 13, 1) {a: 48611 + 3779*n, b: 90247 - 5113*n, answer: a * b}]
	ask: "What is {{a}} times {{b}}?"
	axes: correct: number: "{{answer}}"
}
budget: tokens: 200000
