rules: better: {axis: "resolved", beats: "noise"}
