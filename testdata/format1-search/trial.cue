purpose: {question: "Does it open?", if_accepted: "keep it", if_rejected: "drop it"}
arms: incumbent: {
	model: simulated: care: 0.3
	system: "system.md"
	harness: {loop_breaker: true, idle_nudge: true, call_check: true, briefing: true, memory: snapshot: "notes.jsonl", compress: "coder"}
}
scenes: booking: world: "booking.jsonnet"
seeds: 6
setpoints: git: ["git", "--version"]
improve: {proposer: simulated: care: 1, surface: "system", develop: scenes, seeds: {from: 11, count: 3}, rounds: 2}
gate: "gate.cue"
