package chat

import (
	"regexp"
	"strings"
)

// A marking is how a family of models sets its reasoning apart, as their chat templates have it.
type marking struct {
	open, close string // open is empty if ordinary text could begin with it
	// before and after are what the model then puts round its reply.
	before, after string
}

var markings = []marking{
	{open: "<think>", close: "</think>"},                       // DeepSeek, Qwen, GLM and most others
	{open: "<thinking>", close: "</thinking>"},                 // Apriel, before a call
	{open: "<thought>", close: "</thought>"},                   // EXAONE Deep
	{open: "[THINK]", close: "[/THINK]"},                       // Mistral
	{open: "<seed:think>", close: "</seed:think>"},             // Seed-OSS
	{open: "<mm:think>", close: "</mm:think>"},                 // MiniMax M3
	{open: "<think:opensource>", close: "</think:opensource>"}, // Hunyuan 3
	{open: "◁think▷", close: "◁/think▷"},                       // Kimi-VL
	{open: "<|channel>thought", close: "<channel|>"},           // Gemma 4
	{open: "<|inner_prefix|>", close: "<|inner_suffix|>"},      // Apertus
	{open: "<ifm|think>", close: "</ifm|think>"},               // K2 Horizon, at each of its three efforts
	{open: "<ifm|think_fast>", close: "</ifm|think_fast>"},
	{open: "<ifm|think_faster>", close: "</ifm|think_faster>"},
	{open: "<|plamo:begin_think:plamo|>", close: "<|plamo:end_think:plamo|>"}, // PLaMo 3
	{open: "<|think|>", close: "<|end|><|begin|>assistant<|content|>"},        // Solar Open
	{close: "[BEGIN FINAL RESPONSE]", after: "[END FINAL RESPONSE]"},          // Apriel
	// gpt-oss, from a server that leaves out special tokens, and then from one that does not
	{close: "assistantfinal"},
	{
		open: "<|channel|>analysis<|message|>", close: "<|end|><|start|>assistant<|channel|>final<|message|>",
		after: "<|return|>",
	},
	{ // Cohere
		open: "<|START_THINKING|>", close: "<|END_THINKING|>",
		before: "<|START_RESPONSE|>", after: "<|END_RESPONSE|>",
	},
	{ // Kimi K3
		open: "<|open|>think<|sep|>", close: "<|close|>think<|sep|>",
		before: "<|open|>response<|sep|>", after: "<|close|>response<|sep|><|close|>message<|sep|>",
	},
}

const blanks = " \t\r\n"

// SplitReasoning separates the reasoning that a model left in its text from the reply that follows it.
//
// Reasoning is a block that opens the text, or all that comes before a closing marker with no opening one,
// which the chat template then wrote. A block that never closes leaves no reply.
// A text without reasoning comes back as it is, and so does any reply that this returned.
func SplitReasoning(text string) (reasoning, reply string) {
	var thoughts []string
	for {
		thought, rest, found := cutBlock(text)
		if !found {
			thought, rest, found = cutUnopened(text)
		}
		if !found {
			return strings.Join(thoughts, "\n\n"), text
		}
		if thought := strings.TrimSpace(thought); thought != "" {
			thoughts = append(thoughts, thought)
		}
		text = rest
	}
}

// SplitStart is [SplitReasoning] for a text that is still being written.
// It is not decided while the text may yet open with reasoning, or is inside of that.
//
// A closing marker with no opening one cannot be foreseen, so the whole text may still be split otherwise.
func SplitStart(text string) (reasoning, reply string, decided bool) {
	var thoughts []string
	for {
		start := strings.TrimLeft(text, blanks)
		for _, m := range markings {
			opened := m.open != "" && strings.HasPrefix(start, m.open)
			// A reply that has markers of its own is known only once it is whole.
			waits := opened && (m.after != "" || !strings.Contains(start, m.close))
			if waits || strings.HasPrefix(m.open, start) {
				return "", "", false
			}
		}
		thought, rest, found := cutBlock(text)
		if !found {
			return strings.TrimSpace(strings.Join(thoughts, "\n\n")), text, true
		}
		thoughts = append(thoughts, strings.TrimSpace(thought))
		text = rest
	}
}

// cutBlock cuts off a block that opens the text.
func cutBlock(text string) (thought, rest string, found bool) {
	text = strings.TrimLeft(text, blanks)
	for _, m := range markings {
		if inside, opens := strings.CutPrefix(text, m.open); opens && m.open != "" {
			thought, rest, _ = strings.Cut(inside, m.close)
			return thought, m.unwrap(rest), true
		}
	}
	return "", "", false
}

// cutUnopened cuts the text at the last closing marker that has no opening one, and is not merely spoken of.
func cutUnopened(text string) (thought, rest string, found bool) {
	for _, m := range markings {
		if !strings.Contains(text, m.close) {
			continue
		}
		if at := m.lastUnopened(withoutQuotations(text)); at >= 0 {
			return text[:at], m.unwrap(text[at+len(m.close):]), true
		}
	}
	return "", "", false
}

// lastUnopened returns an index into text, or -1.
func (m marking) lastUnopened(text string) int {
	last, start := -1, 0
	for {
		before, after, found := strings.Cut(text[start:], m.close)
		if !found {
			return last
		}
		opened := m.open != "" && strings.Contains(before, m.open)
		if !opened && !inSentence(before, after) {
			last = start + len(before)
		}
		start += len(before) + len(m.close)
	}
}

// unwrap gives the reply out of what follows the closing marker.
func (m marking) unwrap(rest string) string {
	rest = strings.TrimLeft(rest, blanks)
	rest = strings.TrimLeft(strings.TrimPrefix(rest, m.before), blanks)
	if inside, closed := strings.CutSuffix(strings.TrimRight(rest, blanks), m.after); closed && m.after != "" {
		return strings.TrimRight(inside, blanks)
	}
	return rest
}

var sentenceGoesOn = regexp.MustCompile(`^[)*]*(?: \p{Ll}|[.,;:?!](?:\s|$)|\s*$)`)

// inSentence reports whether a marker between two texts is a word of a sentence, as in "the </think> tag".
func inSentence(before, after string) bool {
	words, spaced := strings.CutSuffix(strings.TrimRight(before, "(*"), " ")
	begun := spaced && words != "" && !strings.ContainsAny(words[len(words)-1:], ".?!\n")
	return begun && sentenceGoesOn.MatchString(after)
}

// quotation matches code or a quotation within one line. A mark that touches a word on its outer side is
// an apostrophe or an inch, unless that word is the prefix of one of Python's strings.
var quotation = regexp.MustCompile(strings.Join([]string{
	"`+[^`\n]+`+\\B",
	`(?:\B|\b[rfb])"(?:\\.|[^"\\\n])*"\B`,
	`(?:\B|\b[rfb])'[^'\n]*'\B`,
	`“[^“”\n]*”|‘[^‘’\n]*’|「[^「」\n]*」`,
	`(?m:^> .*)`,
}, "|"))

// withoutQuotations overwrites code and quotations, so that every other byte keeps its place.
func withoutQuotations(text string) string {
	const fence = "```"
	hide := func(s string) string { return strings.Repeat("_", len(s)) }
	parts := strings.Split(text, fence)
	// Where a fence is left open, there is no telling which stretches are code.
	paired := len(parts)%2 == 1
	for i, part := range parts {
		if paired && i%2 == 1 {
			parts[i] = hide(part)
		}
	}
	return quotation.ReplaceAllStringFunc(strings.Join(parts, hide(fence)), hide)
}
