rules: better: {axis: "right", beats: "noise"}
