// Settle these rules before you run trial.cue, and freeze them. The chance of
// accepting a candidate that is no better is split over the attempts.
attempts: 3
rules: better: {axis: "correct", beats: "noise"}
