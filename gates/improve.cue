// A search has at most as many finalists as the gate has attempts left.
attempts: 3
rules: better: {axis: "correct", beats: "noise"}
