rules: better: {axis: "correct", beats: "noise"}
