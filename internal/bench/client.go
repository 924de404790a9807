package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/strict"
)

// dialects are those that serve answers in.
var dialects = []strict.Vendor{strict.Chat, strict.Responses, strict.Messages}

// streamForms have a request that takes its question, and a part of the line that ends a whole stream.
var streamForms = map[strict.Vendor]struct{ request, ending string }{
	strict.Chat:      {`{"model":"m","stream":true,"messages":[{"role":"user","content":%q}]}`, "[DONE]"},
	strict.Responses: {`{"model":"m","stream":true,"store":false,"input":%q}`, "response.completed"},
	strict.Messages: {
		`{"model":"m","stream":true,"max_tokens":999,"messages":[{"role":"user","content":%q}]}`, "message_stop",
	},
}

// The timeout ends a row whose streams can never all be open.
var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}, Timeout: 2 * time.Minute}

// post gives the body of a reply that has the status 200.
func post(ctx context.Context, url, body string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Anthropic-Version", "2023-06-01")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		says, _ := io.ReadAll(response.Body) // the status is the error either way
		return nil, fmt.Errorf("%s: %s: %s", url, response.Status, says)
	}
	return response.Body, nil
}

// readStream asks the nth question, calls begun at the first text, and fails unless the reply ends whole.
func readStream(ctx context.Context, base string, dialect strict.Vendor, n int, begun func()) error {
	form := streamForms[dialect]
	body, err := post(ctx, base+dialect.Route(), fmt.Sprintf(form.request, fmt.Sprintf(question, n, n)))
	if err != nil {
		return err
	}
	defer body.Close()
	text, ended := "", false
	lines := bufio.NewScanner(body)
	for lines.Scan() {
		more := textIn(lines.Text())
		if text == "" && more != "" {
			begun()
		}
		text += more
		ended = ended || strings.Contains(lines.Text(), form.ending)
	}
	if lines.Err() == nil && (text != wholeText || !ended) {
		return fmt.Errorf("a stream of %s broke off after %q", dialect, text)
	}
	return lines.Err()
}

// textIn is what one line of a stream adds to the reply, in any dialect.
func textIn(line string) string {
	var event struct {
		Type    string
		Delta   any
		Choices []struct{ Delta struct{ Content string } }
	}
	data, isData := strings.CutPrefix(line, "data:")
	if !isData || json.Unmarshal([]byte(data), &event) != nil {
		return ""
	}
	var text any
	switch {
	case len(event.Choices) > 0:
		text = event.Choices[0].Delta.Content
	case event.Type == "response.output_text.delta":
		text = event.Delta
	case event.Type == "content_block_delta":
		delta, _ := event.Delta.(map[string]any)
		text = delta["text"]
	}
	added, _ := text.(string)
	return added
}

// askForCall asks the nth question through chat completions, and fails unless the reply has its text and its call.
func askForCall(ctx context.Context, base string, n int) error {
	const request = `{"model":"m","messages":[{"role":"user","content":%q}],` +
		`"tools":[{"type":"function","function":{"name":"look","parameters":{"type":"object"}}}]}`
	body, err := post(ctx, base+strict.Chat.Route(), fmt.Sprintf(request, fmt.Sprintf(question, n, n)))
	if err != nil {
		return err
	}
	defer body.Close()
	reply, err := io.ReadAll(body)
	whole := strings.Contains(string(reply), wholeText) && strings.Contains(string(reply), `"look"`)
	if err == nil && !whole {
		err = fmt.Errorf("a reply lacks its text or its call: %.2000s", reply)
	}
	return err
}
