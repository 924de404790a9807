rules: better: {axis: "usable", beats: "noise"}
