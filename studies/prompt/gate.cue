// Sized for a gain of 0.2: 100 cases show it 88% of the time, if the arms differ on 40% of them.
rules: better: {axis: "correct", beats: "noise"}
