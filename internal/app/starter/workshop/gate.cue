// Settle these rules before you run trial.cue, and freeze them. The chance of
// accepting a candidate that is no better is split over the attempts.
attempts: 3
rules: better: {axis: "correct", beats: "noise"}

// Test after every case, and stop as soon as the answer is clear or out of reach.
method:   "running"
futility: "predict"

// Plan 120 of the cases. The rest stay unseen, for masterwork extend.
units: 120
