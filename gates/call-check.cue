rules: better: {axis: "booked", beats: "noise"}
