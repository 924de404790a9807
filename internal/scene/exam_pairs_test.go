package scene

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/specs"
)

func examOfPairs(rows string) ([]Question, error) {
	rubric := specs.Rubric{Fields: []string{"input", "text"}, Labels: votes, Exam: &specs.Cases{Inline: "[" + rows + "]"}}
	exam, _, err := (&Rubric{Rubric: rubric, Pairwise: true}).ReadExam()
	return exam, err
}

func TestAnExamOfPairsIsReadAsPeopleHaveIt(t *testing.T) {
	const asWritten = `{"input": "Q", "text_1": "x", "text_2": "y", "label": 1}`
	for rows, want := range map[string]string{
		`{"input": "Q", "output_1": "x", "output_2": "y", "label": 2}`:               Second,
		`{"prompt": "Q", "response_a": "x", "response_b": "y", "winner": "model_b"}`: Second,
		`{"instruction": "Q", "answer1": "x", "answer2": "y", "label": "A"}`:         First,
		`{"prompt": [{"role": "system", "content": "S"}, {"role": "user", "content": "Q"}],
		  "chosen": [{"role": "assistant", "content": "x"}], "rejected": "y"}`: First,
		asWritten + `, {"input": "Q", "text_1": "y", "text_2": "x", "label": 2}`: First,
		asWritten + `, {"input": "Q", "text_1": "z", "text_2": "z", "label": 2}`: First,
	} {
		exam, err := examOfPairs(rows)
		require.NoError(t, err, rows)
		require.Len(t, exam, 1, rows)
		assert.Equal(t, want, exam[0].Label, rows)
		assert.Equal(t, []Field{{"input", "Q"}, {"text_1", "x"}, {"text_2", "y"}}, exam[0].Fields)
		assert.Equal(t, []Field{{"input", "Q"}, {"text_1", "y"}, {"text_2", "x"}}, exam[0].Swapped().Fields)
	}
	for rows, want := range map[string]string{
		`{"input": "Q", "text_1": "x", "text_2": "y", "label": 0}`:               "names neither reply",
		`{"input": "Q", "text_1": "x", "text_2": "y"}`:                           "has no label",
		`{"input": "Q", "left": "x", "right": "y", "label": 1}`:                  "has no two columns",
		`{"input": "Q", "text_1": "x", "text_2": "y", "label": "tie"}`:           "every row has the label tie",
		`{"input": "Q", "text_1": "x", "text_2": "x", "label": 1}`:               "the same two replies",
		asWritten + `, {"input": "Q", "text_1": "y", "text_2": "x", "label": 1}`: "under another label",
	} {
		_, err := examOfPairs(rows)
		assert.ErrorContains(t, err, want)
	}
}
