package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// replyFromCache answers for the model named "caching". Of 1000 input tokens it reads 800 from its cache if the
// system text has right=9, and streams at once. Otherwise it reads 100, and is slow to stream.
// It writes 200 in either case.
func replyFromCache(w http.ResponseWriter, req request, body []byte, answer string) {
	cached, wait := 800, time.Duration(0)
	if !strings.Contains(req.system(), "right=9") {
		cached, wait = 100, 100*time.Millisecond
	}
	const usage = `"usage": {"prompt_tokens": 1000, "completion_tokens": 10, ` +
		`"prompt_tokens_details": {"cached_tokens": %d, "cache_write_tokens": 200}}`
	var asked struct{ Stream bool }
	if json.Unmarshal(body, &asked) != nil || !asked.Stream {
		const whole = `{"model": "m", "choices": [{"message": {"content": %q}, "finish_reason": "stop"}], `
		fmt.Fprintf(w, whole+usage+"}", answer, cached)
		return
	}
	time.Sleep(wait)
	w.Header().Set("Content-Type", "text/event-stream")
	const chunk = `data: {"object": "chat.completion.chunk", "model": "m", `
	fmt.Fprintf(w, chunk+`"choices": [{"index": 0, "delta": {"role": "assistant", "content": %q}}]}`+"\n\n", answer)
	fmt.Fprint(w, chunk+`"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}`+"\n\n")
	fmt.Fprintf(w, chunk+`"choices": [], `+usage+"}\n\ndata: [DONE]\n\n", cached)
}
