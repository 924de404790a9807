pilot: "gate.pilot.arrow"
attempts: 2
rules: worth: {axis: "correct", beats_by: 0.5}
rules: read: question: "Has it been read?"
