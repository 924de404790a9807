rules: worth: {axis: "correct", beats_by: 0.05}
