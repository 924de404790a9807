name: expected
purpose: {question: "Does it repeat a postal code?"}
arms:
  incumbent: {command: [sh, repeat.sh]}
scenes:
  code:
    ask: "02134"
    axes: {correct: {equals: 02134}}
