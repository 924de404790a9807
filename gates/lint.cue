rules: better: {axis: "printed", beats: "noise"}
