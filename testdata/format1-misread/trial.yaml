name: trial
purpose: {question: "Is the new agent better?", if_accepted: ship it, if_rejected: drop it}
arms:
  incumbent: {command: [echo, none]}
  new: {command: [sh, repeat.sh]}
scenes:
  codes:
    cases: [{zip: 02131}, {zip: 02132}, {zip: 02133}, {zip: 02134}, {zip: 02135}, {zip: 02136}, {zip: 02137}]
    ask: "{{zip}}"
    axes: {correct: {equals: "{{zip}}"}}
  frame:
    cases: frame.json
    ask: "Say {{q}}"
    axes: {correct: {contains: Say}}
  talk:
    cases: talk.jsonl
    history: before
    ask: And then?
    axes: {correct: {contains: then}}
gate: gate.cue
