attempts: 2
rules: better: {axis: "correct", beats: "noise"}
