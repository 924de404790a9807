package compress_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/masterwork/masterwork/internal/chat"
)

// An author makes up a conversation, and remembers the critical values that it plants there.
type author struct {
	*rand.Rand
	planted []string
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) plant(value string) string {
	a.planted = append(a.planted, value)
	return value
}

func (a *author) letters(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[a.IntN(len(alphabet))]
	}
	return string(b)
}

func (a *author) value() string {
	n, word := a.IntN(1e6), a.letters("bcdfghjklm", 6)
	return a.plant(a.pick(
		"/etc/"+word+"/conf", "../"+word, word+".go", `C:\Users\`+word, "src/**/"+word, "--"+word, word+"_id", word+"Count",
		fmt.Sprint(n), fmt.Sprintf("-%d.50", n), fmt.Sprintf("$%d", n), fmt.Sprintf("%d%%", n), fmt.Sprintf("9007199254740993%d", n),
		a.letters("abcdef", 12), a.letters("ABCDEFGH", 6), fmt.Sprintf("E%d", n), fmt.Sprintf("10.0.%d.1:80", n%256),
		word+"@example.org", "https://example.org/"+word+"?a=b", "`the  **"+word+"** a b`", "git checkout the "+word,
	))
}

func (a *author) prose() string {
	var b strings.Builder
	for range 1 + a.IntN(8) {
		b.WriteString(a.pick("", "", "- ", "   - ", "2. ", "## ") + a.pick("The", "It", "**Note:**", "Déjà"))
		for range 2 + a.IntN(14) {
			word := a.pick("the", "a", "not", "please", "server", "garden", "answer", "slowly", "**bold**", "naïve", "日本語", "🙂", " ")
			if a.IntN(14) == 0 {
				if word = a.value(); !strings.HasPrefix(word, "git") {
					word = fmt.Sprintf(a.pick("%s", "(%s)", "**%s**", `"%s",`), word)
				}
			}
			b.WriteString(" " + word)
		}
		b.WriteString(a.pick(". ", ".\n", ":\n", ".\n\n", "\r\n\r\n"))
		if a.IntN(25) == 0 {
			b.WriteString("\n\n" + a.plant(a.pick("def f(a):\n\treturn the a", "client:\n  tls: off\n\nmode: a b", "-the old\n+the new")) + "\n\n")
		}
		if a.IntN(15) == 0 {
			b.WriteString("\n```\n" + a.plant("if the a:\n\n    "+a.letters("xyz", 9)+"  **b**") + "\n```\n")
		}
	}
	return b.String()
}

func (a *author) json(depth int) string {
	var items []string
	switch kind := a.IntN(4); {
	case depth > 0 && kind == 0:
		for range a.IntN(5) {
			items = append(items, a.json(depth-1))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case depth > 0:
		for _, key := range []string{"identifier", "a:b", "", "description"}[a.IntN(4):] {
			items = append(items, fmt.Sprintf("%q: %s", key, a.json(depth-1)))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case kind == 0:
		return a.plant(a.pick("1.10", "1e400", "-0", "true", "null", "123456789012345678901234567890"))
	}
	return `"` + a.plant(a.pick("", " x", "007", "null", "-1e3", "#1(a)", `a\"b\u00e9\n`, "12:30", "the "+a.letters("abc xyz,", 9))) + `"`
}

func (a *author) conversation() []chat.Message {
	messages := []chat.Message{{Role: chat.System, Content: a.prose()}, {Role: chat.User, Content: a.prose()}}
	last := "{}"
	for n := range a.IntN(14) {
		m := chat.Message{Role: chat.Assistant, Content: a.prose()}
		for c := range a.IntN(3) {
			m.Calls = append(m.Calls, chat.Call{ID: fmt.Sprint(n, "-", c), Name: "read", Arguments: a.pick(`{}`, `{"n": 1}`, `{"n`)})
		}
		switch a.IntN(8) {
		case 0:
			m.Thinking = json.RawMessage(`[{"block":{"type":"thinking"}},{"text":"x"},{"block":{"type":"thinking"}},{"text":"y"}]`)
		case 1:
			m.Thinking = json.RawMessage(a.pick(`[{"block":{"type":"thinking"}},{"text":"x"}]`, `{"reasoning":"hm"}`))
		}
		messages = append(messages, m)
		for _, c := range m.Calls {
			switch a.IntN(8) {
			case 0, 1:
				last = a.prose()
			case 2, 3, 4:
				last = a.json(3)
			case 5:
				last = a.pick("", " \n      ", "ok")
			}
			messages = append(messages, chat.Message{Role: chat.Result, Content: last, CallID: c.ID, Bad: a.IntN(9) == 0})
		}
		if len(m.Calls) == 0 || a.IntN(5) == 0 {
			messages = append(messages, chat.Message{Role: chat.User, Content: a.prose(), By: a.pick("", "", "remind")})
		}
	}
	return messages
}

func eachAuthor(t *testing.T, seeds int, check func(*testing.T, *author)) {
	t.Parallel()
	for seed := range uint64(seeds) {
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { check(t, &author{Rand: rand.New(rand.NewPCG(seed, 0))}) }) {
			return
		}
	}
}
