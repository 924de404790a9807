package chat

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReasoningIsNoPartOfTheReply(t *testing.T) {
	for _, text := range []string{
		"<think>Paris? No.</think>Lyon",
		"\n<think>\r\nParis? No.\r\n</think>\r\n\r\nLyon",
		"Paris? No.</think>Lyon",
		"Paris? No. </think> Lyon",
		"Paris? No.\n</think>\n\nLyon",
		"[THINK]Paris? No.[/THINK]Lyon",
		"Paris? No.[/THINK]Lyon",
		"<thought>\nParis? No.\n</thought>\nLyon",
		"Paris? No.</thought>Lyon",
		"<think></think>Paris? No.</think>Lyon",
		"<think></think>\n<thinking>Paris? No.</thinking>Lyon",
		"<|channel>thought\nParis? No.<channel|>Lyon",
		"<|channel|>analysis<|message|>Paris? No.<|end|><|start|>assistant<|channel|>final<|message|>Lyon<|return|>",
		"Paris? No.assistantfinalLyon",
		"<|START_THINKING|>Paris? No.<|END_THINKING|><|START_RESPONSE|>Lyon<|END_RESPONSE|>",
		"Paris? No.\n[BEGIN FINAL RESPONSE]\nLyon\n[END FINAL RESPONSE]\n",
		"Paris? No.<|close|>think<|sep|><|open|>response<|sep|>Lyon<|close|>response<|sep|><|close|>message<|sep|>",
	} {
		reasoning, reply := SplitReasoning(text)
		assert.Equal(t, [2]string{"Paris? No.", "Lyon"}, [2]string{reasoning, reply}, text)
	}
}

func TestWhereReasoningEnds(t *testing.T) {
	for text, want := range map[string]string{
		"<think>It is Lyon":                                "",
		"[THINK]It is Lyon":                                "",
		"<thought>It is Lyon</think>":                      "",
		"It is Lyon.</think>":                              "",
		"<think>a</think><think>It is Lyon":                "",
		"</think>\n\nLyon\n":                               "Lyon\n",
		"Hm.</think>Paris? No.</think>Lyon":                "Lyon",
		"Maybe Paris </think> Lyon":                        "Lyon",
		"Is it? No. </think> yes":                          "yes",
		"It's Paris, isn't it?</think>It's Lyon":           "It's Lyon",
		`Is it 5"? No.</think>6"`:                          `6"`,
		`Not "Paris".</think>"Lyon"`:                       `"Lyon"`,
		`They ask "which.</think>"Lyon"`:                   `"Lyon"`,
		"Try:\n```\nf(\n</think>\n```\ng()\n```":           "```\ng()\n```",
		"```\nf()\n```\n</think>\n```\ng()\n```":           "```\ng()\n```",
		"I must write `</think>` now.</think>Lyon":         "Lyon",
		"<think>I write `</think>`. Paris?</think>Lyon":    "Lyon",
		"<think>a</think>End it with `</think>`.":          "End it with `</think>`.",
		"Hm.</think>It goes between <think> and </think>.": "It goes between <think> and </think>.",
		strings.Repeat("Hm.</think>\n", 50_000) + "Lyon":   "Lyon",
	} {
		_, reply := SplitReasoning(text)
		assert.Equal(t, want, reply, text[:min(len(text), 80)])
	}
}

func TestAReplyThatSpeaksOfAMarkerIsWhole(t *testing.T) {
	for _, text := range []string{
		"  Lyon\n",
		"`<think>` opens it.",
		"Split on `</think>` and keep the rest.",
		"Split on ``</think>``\nThen strip.",
		`It ends at "</think>". Keep the rest.`,
		"It ends at “[/THINK]”\nKeep the rest.",
		"answer = text.split('</think>')[-1]",
		"re.sub(r'.*</think>', '', text)",
		"It looks so:\n```\nHm.\n</think>\nLyon\n```\nStrip it.",
		"It wrote:\n> Hm.</think>Lyon\nThat is wrong.",
		`{"reason": "It left \"Hm.</think>\" in.", "label": "no"}`,
		"The </think> tag ends it.",
		"The closing tag is </think>",
		"Close it with **</thought>**.",
		"Reasoning ends at a tag (</think>), and the reply follows.",
		"Write <think>your reasons</think>Then answer.",
		"<step><thought>Look.</thought><act>ls</act></step>",
	} {
		reasoning, reply := SplitReasoning(text)
		assert.Equal(t, [2]string{"", text}, [2]string{reasoning, reply})
	}
}

func FuzzASplitReplyStaysAsItIs(f *testing.F) {
	f.Add("<think>a</think>b `</think>` c[/THINK]\"d")
	f.Add("```\n</think>```<|END_THINKING|><|START_RESPONSE|>a<|END_RESPONSE|>")
	f.Fuzz(func(t *testing.T, text string) {
		_, reply := SplitReasoning(text)
		require.Contains(t, text, reply)
		reasoning, again := SplitReasoning(reply)
		require.Empty(t, reasoning)
		require.Equal(t, reply, again)
	})
}
