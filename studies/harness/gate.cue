// Sized for a gain of 0.2: 70 seeds show it 86% of the time, if the arms differ on 30% of them.
rules: better: {axis: "shipped", beats: "noise"}
