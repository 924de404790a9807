standing: true
rules: holds: {axis: "correct", holds_within: 0.1}
