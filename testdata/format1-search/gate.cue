attempts: 1
rules: better: {axis: "booked", beats: "noise"}
