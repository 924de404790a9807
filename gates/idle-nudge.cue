rules: better: {axis: "found", beats: "noise"}
