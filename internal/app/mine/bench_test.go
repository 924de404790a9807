package mine

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	keepIn    = flag.String("logs", "", "leave the generated logs in this folder, and do not read them")
	megabytes = flag.Int("mb", 16, "the size of each generated log")
)

// Each shape is a prompt and its reply, and a call with its result. The verbs are a number, the number
// before it, a time, a short text and a long one, and the cumulative tokens.
var shapes = []struct{ name, open, talk, work, end string }{
	{
		name: "claude-code.jsonl",
		talk: `{"type":"user","uuid":"p%[1]d","parentUuid":"r%[2]d","sessionId":"s","timestamp":"%[3]s","message":{"role":"user","content":"No, %[4]s"}}
{"type":"assistant","uuid":"r%[1]d","parentUuid":"p%[1]d","sessionId":"s","timestamp":"%[3]s","requestId":"q%[1]d","message":{"id":"m%[1]d","model":"large","content":[{"type":"text","text":"%[5]s"}],"usage":{"input_tokens":10,"cache_read_input_tokens":80,"output_tokens":10}}}
`,
		work: `{"type":"assistant","uuid":"a%[1]d","parentUuid":"r%[2]d","sessionId":"s","timestamp":"%[3]s","requestId":"q%[1]d","message":{"id":"m%[1]d","model":"large","content":[{"type":"text","text":"%[4]s"}],"usage":{"input_tokens":10,"cache_read_input_tokens":80,"output_tokens":1}}}
{"type":"assistant","uuid":"b%[1]d","parentUuid":"a%[1]d","sessionId":"s","timestamp":"%[3]s","requestId":"q%[1]d","message":{"id":"m%[1]d","model":"large","content":[{"type":"tool_use","id":"t%[1]d","name":"Bash","input":{"command":"%[4]s"}}],"usage":{"input_tokens":10,"cache_read_input_tokens":80,"output_tokens":10}}}
{"type":"user","uuid":"r%[1]d","parentUuid":"b%[1]d","sessionId":"s","timestamp":"%[3]s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t%[1]d","content":"%[5]s"}]}}
`,
	},
	{
		name: "rollout-codex.jsonl",
		open: `{"type":"session_meta","payload":{"id":"c"}}` + "\n",
		talk: `{"timestamp":"%[3]s","type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"No, %[4]s"}]}}
{"timestamp":"%[3]s","type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"%[5]s"}]}}
`,
		work: `{"timestamp":"%[3]s","type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"t%[1]d","arguments":"{\"command\":\"%[4]s\"}"}}
{"timestamp":"%[3]s","type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":%[6]d,"output_tokens":%[1]d}}}}
{"timestamp":"%[3]s","type":"response_item","payload":{"type":"function_call_output","call_id":"t%[1]d","output":"Exit code: 0\n%[5]s"}}
`,
	},
	{
		name: "conversations.json",
		open: "[", end: `{"mapping":{}}]`,
		talk: `{"id":"c%[1]d","current_node":"b","mapping":{"a":{"message":{"author":{"role":"user"},"content":{"content_type":"text","parts":["%[4]s"]}}},"b":{"parent":"a","message":{"author":{"role":"assistant"},"content":{"content_type":"text","parts":["%[5]s"]}}}}},`,
		work: `{"uuid":"c%[1]d","chat_messages":[{"uuid":"a","sender":"human","created_at":"%[3]s","text":"%[4]s"},{"uuid":"b","sender":"assistant","created_at":"%[3]s","content":[{"type":"text","text":"%[5]s"}]}]},`,
	},
}

// BenchmarkRun reads each shape as one file: one session, or one line. That is the worst case for memory.
func BenchmarkRun(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), shape.name)
			if *keepIn != "" {
				path = filepath.Join(*keepIn, shape.name)
			}
			f, err := os.Create(path)
			require.NoError(b, err)
			w := bufio.NewWriter(f)
			size := generate(w, shape.open, shape.talk, shape.work, shape.end)
			require.NoError(b, w.Flush())
			require.NoError(b, f.Close())
			if *keepIn != "" {
				b.SkipNow()
			}
			b.SetBytes(int64(size))
			for b.Loop() {
				_, err := Run(b.Context(), Options{Paths: []string{path}, Out: b.TempDir()})
				require.NoError(b, err)
			}
		})
	}
}

func generate(w io.Writer, open, talk, work, end string) (size int) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields(`the test fails in parse because a token count is wrong func return err := nil if for
		size = 42 config.load(path) src/app/main.go:17 --verbose build passed /home/user/app dev@example.com`)
	text := func(bytes int, between string) string {
		var s strings.Builder
		for s.Len() < bytes {
			for range 8 {
				s.WriteString(words[random.IntN(len(words))] + " ")
			}
			s.WriteString(between)
		}
		return s.String()
	}
	size, _ = io.WriteString(w, open)
	for i := 1; size < *megabytes*1e6; i++ {
		shape := work
		if i%10 == 1 {
			shape = talk
		}
		at := fmt.Sprintf("2026-03-%02dT%02d:%02d:%02dZ", 1+i/86400%28, i/3600%24, i/60%60, i%60)
		n, _ := fmt.Fprintf(w, shape, i, i-1, at, text(80, ""), text(random.IntN(5000), `\n`), 100*i)
		size += n
	}
	n, _ := io.WriteString(w, end)
	return size + n
}
