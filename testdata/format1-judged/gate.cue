looks:    2
futility: true
rules: better: {axis: "correct", beats: "noise"}
