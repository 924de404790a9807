// Sized for a gain of 0.1: 240 cases show it 86% of the time, if the arms differ on 25% of them.
rules: better: {axis: "correct", beats: "noise"}
