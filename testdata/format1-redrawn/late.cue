purpose: {question: "Is the new prompt better?", if_accepted: "ship it", if_rejected: "drop it"}
arms: incumbent: {command: ["agent", "crash-when-wrong"], system: "late.md"}
arms: new: {command: ["agent"], system: "better.md"}
scenes: sums: {cases: "late.csv", ask: "What is {{a}} + {{b}}?", axes: correct: number: "{{answer}}"}
gate: "late.gate.cue"
on_failure: "worst"
