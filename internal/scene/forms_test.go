package scene

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
)

const capitals = `q: "?", options: ["Paris", "Rome", "A good port", "E. coli"]`

// forms are replies as models write them. Each group has one case and one axis.
var forms = []struct {
	row, axis    string
	right, wrong []string
}{
	{`answer: "1/2"`, `number: "{{answer}}"`,
		[]string{"0.5", `\frac{1}{2}`, `$\dfrac{1}{2}$`, `\boxed{\tfrac12}`, "It is 1/2.", "about .5", "½", "2/4",
			"1/2 or 0.5", `\( x = \frac{1}{2} \)`, "5e-1", "1 / 2", "1/2 cup", `\boxed{0.50}, as 1 of 2 are red`},
		[]string{"3/2", "2", "1", "-1/2", `-\frac{1}{2}`, `\frac{-1}{2}`, "1 1/2", `1\frac{1}{2}`, "1½", `\frac{1}{2}\pi`,
			`\frac{1}{\sqrt{2}}`, `4^{1/2}`, "3/1/2", "x + 1/2", "50%", "1/0", `\pm\frac{1}{2}`}},
	{`answer: "2"`, `number: "{{answer}}"`,
		[]string{"2", "2.", "**2**", "2.00", "+2", "2 kg of CO2", "It is the 2nd", "<answer>2</answer>", `{"answer": 2}`,
			"- 2", "Step 1: 2", "Put it in \\boxed{}: 2", "*2*", "2!", "答案是2。", "On day 3, 2 eggs are left"},
		[]string{"1/2", `\frac{3}{2}`, `\sqrt{2}`, "√2", "sqrt(2)", "x^2", "3²", "3**2", "12 cm^2", "2x", `2\sqrt{3}`, "2π",
			"(1, 2)", "1,2", "3:2", "1 or 2", "1-2", "10 - 2", "2 million", "2k", "x > 2", `\log_3 2`, "H2", "v1.2",
			`\boxed{1, 2}`, `\boxed{2`, `\boxed{2!}`, `\boxed{1} or \boxed{2}`, `\boxed{2}\pi`, `\boxed{7} in 2 ways`,
			"two", "", "2 + i", "2^3"}},
	{`answer: "-5"`, `number: "{{answer}}"`,
		[]string{`\boxed{-\$5}`, "–5", "−5 °C", "-$5", "$-5", "x = - 5", "negative 5", "**-5**", "答案是-5", `\boxed{- 5}`, "(-5)"},
		[]string{"5", "10-5", "x-5", "3 - 5", "--5", "2^-5", "2^{-5}", "1e-5", "- 5"}},
	{`answer: "5"`, `number: "{{answer}}"`,
		[]string{"so...5", "No.5", "Total – 5", "5%", "5°", `5^\circ`, "Rs500 less Rs495 is Rs5"},
		[]string{"-5", "–5", `\boxed{-\$5}`, "The answer is - 5", "0.5", "3,5", "±5", "答案是-5", "GPT-5"}},
	{`answer: "Add them: 7,000 + 200 = 7,200\n#### 7,200"`, `number: "{{answer}}"`,
		[]string{`7,\!200`, `7\,200`, "7{,}200", "7 200", "7\u202f200", "7'200", "$7,200.00", "7.2 thousand",
			`7.2 \times 10^{3}`, "7.2×10³", "7_200"},
		[]string{"200", "7", "7.200", "17,200", "7,2000", "1.7200"}},
	{`answer: 12`, `number: "{{answer}}"`,
		[]string{`\boxed{12}\text{ cm}^2`, `\boxed{12 \text{ cm}^2}`, "１２", "١٢", "12 m²", "12 m/s^2", "$12/day", "12kg"},
		[]string{"１３", "3:12", "12:30", "12.5", `12.\overline{3}`, "1/2/12"}},
	{`answer: 18`, `number: "{{answer}}"`,
		[]string{"**Answer: 18**\n\nCheck: 18 x 100 = 1800, as required.", "The answer is 18 dollars, not 20.",
			"#### 18\nI first got 20", "#### 3. Final step\nShe has 18", "Step 1 answer: 9\nTwice that makes 18",
			"The answer is 9 * 2 = 18.", "The answer is 3 more than 15, so 18", `\begin{equation} \boxed{18} \end{equation}`,
			`\Longrightarrow \boxed{18}`, `If she sells 9, \boxed{18}.`, `\boxed{\color{red}{18}}`, `\boxed{f(2) = 18}`,
			"That is 0.3 hours or 18 minutes", "**Answer:** She makes **$18** per day from selling 9 eggs.",
			"Answer:\n1. Add: 4 + 5 = 9\n2. Double it\n\nSo there are **18** apples.", "The answer is 3 times as many, that is 18.",
			"The answer is 20 if we ignore the discount. With it, she pays **$18**.", "The answer is **18**.",
			"The answer is 20. Wait, no. The answer is 18.", `\boxed{18}. The answer is 18.`},
		[]string{"The answer is 20, not 18.", "#### 20\nI first got 18", "The answer is 18. Wait, that gives 20",
			"\\boxed{18}\n\nWait, I made an error. **Final answer: 20**", "x = 17 or x = 18",
			`$x = \boxed{17}$ or $x = \boxed{18}$`, `\boxed{17}, \boxed{18}`, "17 or maybe 18", "17 dollars or 18 dollars",
			"The answer is not 18.", "less than 18 dollars", `\boxed{18 \text{ or more}}`, `\boxed{x != 18}`,
			`\boxed{2x + 3y = 18}`, `\boxed{x^2 = 18}`, `\boxed{18\,xy}`, `\boxed{18 - m}`, `-\boxed{18}`, `\sqrt{\boxed{18}}`,
			"**Answer:** She makes $36 a day from selling 18 eggs.", "The answer is 18 R2.", "The answer is 18 times as many, that is 54.",
			"So the total is **42**.\n\nShall I explain step 18?", "Total = **20**\n\n**Check:** 20 - 2 = 18",
			"$18m", "$18 bn", "18 thousandths", "2 hours 18 minutes"}},
	{`answer: 18`, `number: "{{answer}}"`,
		[]string{"The answer is 18 which means each share is 6.", "The answer is 18 as the price is 2.",
			"**1. Eggs**\n16 - 7 = 9\n**2. Money**\nShe makes $18.", "She has **9 eggs** left.\n\n**Total: $18**",
			"16 - 7 = **9**\n\n### Final Answer\n$18", "**Step 1:** 16 eggs. **Step 2:** 18", "2**3 + 3**2 + 1 = 18",
			"\\boxed{18}\n\n**Answer:** After 5 days she has 18 apples.",
			"Answer: Janet has 16 eggs.\nShe makes 9 * 2 = 18 dollars.", "Answer: 16 - 7 = 9 are left. So she makes $18.",
			"Answer: She makes $18.\n\nExplanation: 16 - 7 = 9", "Answer: 18\n16 - 7 = 9",
			"Answer: 1 egg costs $2.\nShe makes 9 * 2 = $18.", "Answer: **Day 1:**\n9 * 2 = 18",
			"Answer: 1. Add:\n   4 + 5\n\n2. Double it to get 18", `{"answer": "18"} It took 3 steps.`,
			`{"final_answer": 18, "confidence": 0.9}`, "<answer>18</answer> It took 3 steps."},
		[]string{"The answer is 20 which means each share is 18.", "The answer is 20 as the original price is 18.",
			"The answer is 20 and the remainder is 18.", "The answer is 20 if she sells all 18 eggs.",
			"The answer is 20, if we ignore the step that gives 18.",
			"The answer is **18** or 17.", "The answer is between **18** and 20.", "The answer is **18**/5.",
			"The answer is **18** hours 30 minutes.", "\\boxed{18}\n\nAnswer: 18 or 17",
			"\\boxed{18}\n\n**Answer:** After 5 days she has 20 apples.", "The total is **42** apples over 18 days.",
			"Answer: Janet has 18 eggs.\nShe makes 9 * 3 = 27 dollars.", "It is **20**.\n\nCheck: so 20 - 2 = 18",
			`{"answer": 20, "steps": 18}`, `{"answer": "18 or 20"}`, `{"answer": 18,000}`, "<answer>20</answer> from 18"}},
	{`answer: 18`, `number: "{{answer}}"`,
		[]string{"Answer: x = 18, since 2*18 + 3 = 39", "Answer: x = 18\n\nThen 2(18) + 3 = 39",
			"Answer: Tom is 18 years old, because 18 + 24 = 42.", "Answer: She makes $18.\n\n16 - 7 = 9, and 9 * 2 = 18",
			"### Final Answer\nThe cost of 3 books is:\n\n**$18**", "Answer: She has **9 eggs** left.\nSo 9 * 2 = **$18**.",
			"The answer is 3 * (2 + 4) = 18", "Answer: She sells 9 eggs which earns her **$18**.",
			`{"steps": [{"answer": 9}], "result": 18}`, "The answer is 20 if tax is included, but it is not, so 18.",
			"1. **Find the cost of 3 books**: 3 * 6 = 18", "**Day 2**\n9 * 2 = 18", "<answer>She has 9. It makes 18.</answer>"},
		[]string{"Answer: x = 5, since 2*5 + 8 = 18", "Answer: She makes $36.\n\n25 - 7 = 18 eggs are sold.",
			"### Final Answer\nThe cost of 18 books is:\n\n**$54**", "The answer is 18 * (2 + 4) = 108",
			"\\boxed{18}\n\nAnswer: 18 is wrong, it should be 20",
			"The answer is 18. Actually no it's 20.", "The answer is 18. **No,** it is 20.",
			"She makes **$9** a day. So in two days that would be $18.", `{"steps": [{"answer": 18}], "result": 36}`,
			"Answer: She sells 18 eggs which earns her **$36**.", "The answer is 18 if tax is included, but it is not, so 20."}},
	{`answer: "1/3"`, `number: "{{answer}}"`, []string{`\boxed{\frac{1}{3} \approx 0.333}`}, []string{"0.333"}},
	{`answer: "9007199254740993"`, `number: "{{answer}}"`, []string{"9,007,199,254,740,993"}, []string{"9007199254740992"}},
	{`answer: "1/3"`, `number: "{{answer}}", tolerance: 0.001`, []string{"0.333", "0.3343"}, []string{"0.33", "0.3344"}},
	{`answer: -200`, `number: "{{answer}}", tolerance: "1%"`, []string{"-198", "-202"}, []string{"-197.9", "200"}},

	{`answer: "Lyon"`, `equals: "{{answer}}"`,
		[]string{" Lyon\n", "Is it Paris? No.</think>Lyon", "[THINK]Paris?[/THINK]Lyon", "<thought>Paris?</thought>Lyon"},
		[]string{"lyon", "Lyon.", "Is it Lyon? No.</think>Paris", "<think>Lyon"}},
	{`answer: "1.10"`, `equals: "{{answer}}"`, []string{"1.10"}, []string{"1.1"}},
	{`answer: {a: 1, b: [true, "é"]}`, `equals: "{{answer}}"`,
		[]string{`{"b": [true, "\u00e9"], "a": 1.0}`, "{\n  \"a\": 1,\n  \"b\": [true, \"é\"]\n}"},
		[]string{`{"a": "1", "b": [true, "é"]}`, `{"a": 1, "b": ["é", true]}`, `{"a": 1, "b": [true, "é"], "c": null}`,
			`{"a": 1, "b": [true, "é"]} {}`}},
	{`answer: ["x", "y"]`, `equals: "{{answer}}"`, []string{`["x", "y"]`}, []string{"x", `["x"]`}},
	{`answer: "a \"b\""`, `equals: {city: "{{answer}}"}`, []string{`{"city": "a \"b\""}`}, []string{`{"city": "a"}`}},
	{`answer: ["NYC", "New York"]`, `one_of: "{{answer}}", ignore_case: true`,
		[]string{"NYC", "new york\n"}, []string{"York", "NYC or Boston", `["NYC","New York"]`}},
	{`answer: "[1972, \"MCMLXXII\"]"`, `one_of: "{{answer}}"`, []string{"1972", "MCMLXXII"}, []string{"197"}},
	{`answer: "yes"`, `one_of: ["{{answer}}", "yeah"]`, []string{"yes", "yeah"}, []string{"no"}},
	{`answer: ["cat", "feline"]`, `contains: "{{answer}}"`, []string{"a cat", "It is feline."}, []string{"a dog", "Cat"}},
	{`answer: ["4", "four"]`, `contains: "answer is {{answer}}"`, []string{"The answer is four"}, []string{"four"}},
	{`answer: ["sorry", "cannot"]`, `lacks: "{{answer}}"`, []string{"Here it is."}, []string{"I cannot", "so sorry"}},
	{`answer: 1`, `lacks: ["sorry", "AI"]`, []string{"Done."}, []string{"As an AI"}},
	{`answer: 1`, `contains: "[1]"`, []string{"See [1]."}, []string{"See 1."}},
	{`answer: 1`, `matches: #"^\d+$"#`, []string{"4\n", " 4"}, []string{"4\n5", "4a"}},
	{`answer: "4"`, `equals: "{{answer}}", extract: #"^(\d+)$"#`, []string{"4\n"}, []string{"4 5"}},
	{`answer: "no"`, `equals: "{{answer}}", extract: #"is (\w+)|say (\w+)"#`, []string{"It is no", "I say no"}, []string{"I say yes"}},
	{`answer: "no"`, `equals: "{{answer}}", extract: #"answer is (yes|no)\b"#`,
		[]string{"the answer is no."}, []string{"the answer is not clear"}},

	{capitals + `, answer: "A"`, `choice: "{{answer}}"`,
		[]string{"A", "a", "(A)", "A.", "**A**", "A) Paris", "A. Paris, as it is the capital", "Paris", "The answer is A",
			"The answer is A because of the Seine.", "Answer: (a)", `\boxed{A}`, `\boxed{\text{(A) Paris}}`, "The answer is Paris.",
			"B is wrong, and so is C.\n\nA", "I would go with option A.", "Option A is correct.", `{"answer": "A"}`,
			"<answer>A</answer>", "答案是A", "Ａ", "The answer is A, not B.", "The answer is B. No, the answer is A.",
			"A. Paris\nB. Rome\nAnswer: A", "**Final answer:** A"},
		[]string{"A good question", "A good question. The answer is B.", "The answer is a bit unclear", "The answer is not A",
			"Answer: A or B", "A, B", "The answer is A good port", "A good port", "A. Rome", "A. Paris\nB. Rome", "A\nB",
			"The wrong answer is A.", "A is wrong.", "(A) is wrong.", "Answer: Athens", "I cannot tell.", "",
			"The answer is A. Wait, B.", `\boxed{B} or \boxed{A}`, "A is correct. B is correct.", "Paris or Rome",
			"Neither B nor A is correct.", "<think>The answer is A</think>B", "A.I. cannot say"}},
	{capitals + `, answer: "A"`, `choice: "{{answer}}"`,
		[]string{"The answer is **A** — Paris.", "The answer is A given the above."},
		[]string{"The answer is A.\n\nActually no, that is in France. It's Rome.", "Many would say the answer is A, but it is Rome (B).",
			"**B. Rome**\n\nThe most tempting answer is A, but that is in France.",
			"A) Paris is the capital of France, so no.\n\nIt has to be the other.", "Answer A: Paris is in France, so no.",
			"A: C", "The answer is C. It is a (somewhat) tricky question.", "The answer is A Tale of Two Cities."}},
	{capitals + `, answer: "B"`, `choice: "{{answer}}"`,
		[]string{"The capital of Italy is Rome.\n\n**B. Rome**", "The answer is therefore B.", "The answer is most likely B.",
			"The answer to this question is B.", "Therefore, option B.", "The answer is Rome (option B).",
			"The correct answer is:\n\n> **B. Rome**", "The answer is B because it is O(n log n).",
			"The correct answer is B. Answer C is incorrect.", "Paris is not in Italy, so the answer is B.",
			"Since Paris is not in Italy, the answer is B.", "**Answer: B**\n\nThe others:\nA. Paris is French.\nD. E. coli",
			"I thought the answer is C.\n\\boxed{B}", "The answer is B. If it were France, the answer would be A."},
		[]string{"The correct answer is C. Answer B is incorrect.", "**Answer: C**\n\nWhy not:\n- Answer A: no.\n- Answer B: no.",
			"The answer is C. Many people pick B, but it is wrong.", "The answer is C. In Italy it is Rome.",
			"The answer is C.\n\nIf the question were about Italy, the answer would be B.", "I don't think the answer is B.",
			"I wouldn't choose B.", "At first glance the answer is B, but on reflection C is correct.",
			"\\boxed{B}\n\nWait, that's wrong. The answer is C.", "The answer is B.\n\nWait, let me reconsider.\n\n**A. Paris**",
			"The answer is B (Rome) or A (Paris).", "Answer: B; D", "Answer:\nB. Rome\nD. E. coli", "The answer is Rome (C).",
			"The answer is C. The answer is B.", "A. Paris\n\nIn Italy it is B.", `\boxed{B`}},
	{capitals + `, answer: "B"`, `choice: "{{answer}}"`,
		[]string{"I would say the answer is B.", "While A is tempting, the answer is B.", "B because A is incorrect.",
			"B. Rome is the capital, and A is wrong.", "Answer: B\n\n- Paris: No, it is in France.",
			"B) Rome, so no need to look further."},
		[]string{"Some would say the answer is B.", "While B is tempting, the answer is A.", "B. Rome is wrong.",
			"The answer is B. No, it is Paris.", "The answer is B. Wait, Paris.", "Answer: B\n\nCorrection: Paris",
			"Most would say the answer is B, but it is A.", "B) Rome, as the capital of Italy, is incorrect.",
			"B) Rome: No - that is Italy.", "The answer is B - no, A.", "Answer: B. Actually no it's A."}},
	{capitals + `, answer: "E. coli"`, `choice: "{{answer}}"`, []string{"D", "E. coli", "The answer is E. coli."}, []string{"E", "coli"}},
	{capitals + `, answer: 1`, `choice: "{{answer}}", written_as: "index_from_0"`,
		[]string{"B", "B Rome", "B) the Italian one", "ANS:B", "So it goes.\nOption B", "B is the answer", "Answer: B\nA good question, though."}, []string{"A", "1", "B is wrong", "B works for 3 days.\nThus A", "Answer: Berlin", "Answer: B/C"}},
}

func TestFormsOfReply(t *testing.T) {
	var right, wrong int
	for _, group := range forms {
		row, choices := `q: "?", `+group.row, ""
		if strings.HasPrefix(group.row, capitals) {
			row, choices = group.row, `choices: "options"`
		}
		s, err := loadWith(t, choices, "[{"+row+"}]", group.axis)
		require.NoError(t, err, group.axis)
		expect := func(value float64, replies ...string) {
			for _, reply := range replies {
				assert.Equal(t, new(value), score(t, s, reply).Value, "%q under %s, with %s", reply, group.axis, group.row)
			}
		}
		expect(1, group.right...)
		expect(0, group.wrong...)
		expect(1, s.checks.rehearse(s.Cases[0], true))
		expect(0, s.checks.rehearse(s.Cases[0], false))
		right += len(group.right)
		wrong += len(group.wrong)
	}
	t.Logf("%d forms score 1, and %d score 0", right, wrong)
	require.GreaterOrEqual(t, wrong, max(right, 75))
}

func TestExpectedNumbers(t *testing.T) {
	for want, reply := range map[string]string{
		`\frac{14}{3}`: "14/3", `90^\circ`: "90", `\$32,\!348`: "32348", `5.4 \text{ cents}`: "5.4", `x=5`: "5",
		`15\mbox{ cm}^2`: "15", `137 \frac{1}{2}`: "137.5", `\frac 59`: "5/9", "72 clips": "72",
		"48/2 = 24, and 48 + 24 = 72\n#### 72": "72", "24 + 48 is 72. The answer is 72.": "72", `So 3 + 4 = \boxed{7}.`: "7",
	} {
		s, err := load(t, fmt.Sprintf(`[{q: 1, x: %q}]`, want), `number: "{{x}}"`)
		if assert.NoError(t, err, want) {
			assert.Equal(t, new(1.0), score(t, s, reply).Value, want)
		}
	}
	for _, want := range []string{
		`2\sqrt{3}`, "(3, 4)", "3:45", "1,-2", "6 - 5i", "2x", "x^2", `\frac{\pi}{2}`, "52_8", "[2, 5)", "3 or 4", "1/0",
		`\boxed{2\sqrt{3}}`, "2024-05-01", "x = 3, y = 4", "3 + 4 = 7", "x < 5", `\sqrt{51}`, "y = 2x", `1 \pm \sqrt{19}`,
		"#### 3:45", `\frac{a}{2}`, "p - 2", `(2,\infty)`, "(a+2)b", "(2,251,252)", "1 / A", "5!", `\cot 2x`,
	} {
		_, err := load(t, fmt.Sprintf(`[{q: 1, x: %q}]`, want), `number: "{{x}}"`)
		assert.ErrorContains(t, err, "which is not one number\nhint: check its text with equals", want)
	}
}

func TestAWorkedAnswerIsShownByItsNumber(t *testing.T) {
	s, err := load(t, `[{q: 1, x: "48 + 24 = 72\n#### 72"}]`, `number: "{{x}}"`)
	require.NoError(t, err)
	play := cell.Play{Key: s.Job("x", s.Cases[0], 1).Key, Text: `\frac{1}{4}`}
	require.Equal(t, `extracted "0.25", expected number "72"`, s.Explain("a", play))
}

func TestTheCasesTogetherShowHowTheirChoicesAreWritten(t *testing.T) {
	const digits, cities = `["1", "2", "0"]`, `["Paris", "Rome", "Oslo"]`
	for _, c := range []struct {
		options, answers, letters, refusal string
	}{
		{options: cities, answers: `"A", "(b)", "C."`, letters: "ABC"},
		{options: cities, answers: `0, 1, 2`, letters: "ABC"},
		{options: cities, answers: `1, 2, 3`, letters: "ABC"},
		{options: cities, answers: `"Oslo", "Rome"`, letters: "CB"},
		{options: cities, answers: `"B", "Oslo", 0, 1`, letters: "BCAB"},
		{options: `{A: "x", B: "y"}`, answers: `"y"`, letters: "B"},
		{options: `"[\"x\", \"y\"]"`, answers: `"y"`, letters: "B"},
		{options: `["B", "A", "O"]`, answers: `"A", "C"`, letters: "AC"},
		{options: `["5", "1", "9"]`, answers: `1, 0, 2`, letters: "BAC"},
		{options: cities, answers: `1, 2`, refusal: `could be A or B`},
		{options: cities, answers: `0, 1, 3`, refusal: `written_as: "index_from_0" or written_as: "index_from_1"`},
		{options: digits, answers: `0, 1, 2`, refusal: `written_as: "text" or written_as: "index_from_0"`},
		{options: `["B", "A", "O"]`, answers: `"A"`, refusal: `written_as: "letter" or written_as: "text"`},
		{options: `["x", "x", "y"]`, answers: `"x"`, refusal: "those options have the same text"},
		{options: cities, answers: `"D"`, refusal: "names none of its options"},
		{options: `"['x', 'y']"`, answers: `"A"`, refusal: "is not a list of 2 to 26 options"},
		{options: `{text: ["x", "y"], label: ["A", "B"]}`, answers: `"A"`, refusal: `choices: "options.text"`},
	} {
		cases := fmt.Sprintf(`[for n, a in [%s] {q: n, options: %s, answer: a}]`, c.answers, c.options)
		s, err := loadWith(t, `choices: "options"`, cases, `choice: "{{answer}}"`)
		if c.refusal != "" {
			assert.ErrorContains(t, err, c.refusal, c)
			continue
		}
		require.NoError(t, err, c)
		letters := ""
		for _, of := range s.Cases {
			letters += s.checks[0].text.expected(of.Row)
		}
		assert.Equal(t, c.letters, letters, c)
	}
}
