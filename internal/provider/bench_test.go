package provider

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

// parrot answers every request with body. It is not net/http's server, whose
// work would outweigh the client's in the figures.
func parrot(b *testing.B, body string) (endpoint string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(b, err)
	b.Cleanup(func() { _ = listener.Close() })
	response := fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		for in, length := bufio.NewReader(conn), 0; ; {
			line, err := in.ReadSlice('\n')
			if err != nil {
				return
			}
			if value, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
				length, _ = strconv.Atoi(string(bytes.TrimSpace(value)))
			} else if len(line) == 2 {
				_, _ = in.Discard(length)
				_, _ = conn.Write(response)
			}
		}
	}()
	return "http://" + listener.Addr().String()
}

// BenchmarkReply is one plain request, beside what net/http alone takes for it.
func BenchmarkReply(b *testing.B) {
	for _, c := range []struct{ name, text string }{{"short", "It is 4"}, {"100KB", strings.Repeat(`It is 4, and that is all that there is to say.\n`, 2100)}} {
		body := `{"id":"1","object":"chat.completion","model":"m","choices":[{"index":0,"message":{"role":"assistant","content":"` + c.text +
			`"},"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"completion_tokens":4,"total_tokens":14}}`
		b.Run(c.name, func(b *testing.B) {
			m, err := Load(specs.Model{Endpoint: parrot(b, body), Name: "m"})
			require.NoError(b, err)
			model, err := (&Pool{Concurrency: 8}).Open(b.Context(), m)
			require.NoError(b, err)
			req := chat.Request{Seed: 5, Messages: []chat.Message{{Role: chat.System, Content: "Be brief."}, {Role: chat.User, Content: "2 + 2?"}}}
			for b.ReportAllocs(); b.Loop(); {
				if _, err := model.Reply(b.Context(), req); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(c.name+"-bare", func(b *testing.B) {
			endpoint := parrot(b, body)
			for b.ReportAllocs(); b.Loop(); {
				resp, err := http.Post(endpoint, "application/json", strings.NewReader("{}"))
				if err != nil {
					b.Fatal(err)
				}
				_, _ = io.Copy(io.Discard, resp.Body)
				resp.Body.Close()
			}
		})
	}
}
