package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// These play both sides of a conversation, and an MCP server. What an arm does stands in the user's words:
// each "do TOOL {ARGUMENTS}" there is a call that it makes.

func init() {
	programs["deskserver"] = deskServer
	programs["talker"] = talker
	programs["saved"] = saved
}

// talkers are the test server's models that hold conversations, by name.
var talkers = map[string]func(http.ResponseWriter, request, string){"customer": customer, "clerk": clerk}

var (
	orderedCall = regexp.MustCompile(`do ([\w-]+)(?: (\{[^;\n]*\}))?`)
	briefsLines = regexp.MustCompile(`says: (.*)`)
)

// customer says the lines after "says:" in its brief, which are parted by |, and then ends the talk.
func customer(w http.ResponseWriter, req request, mode string) {
	lines := strings.Split(briefsLines.FindStringSubmatch(req.system())[1], "|")
	said, served, finish := "[END]", "customer", "stop"
	if turn := (len(req.Messages) - 2) / 2; turn < len(lines) {
		said = lines[turn]
	}
	insulted := strings.Contains(req.question(), "Go away")
	switch {
	case mode == "user-down", mode == "user-500-when-insulted" && insulted:
		w.Header().Set("Retry-After-Ms", "1")
		http.Error(w, `{"error": {"message": "boom"}}`, http.StatusInternalServerError)
		return
	case mode == "user-mute", mode == "user-mute-when-insulted" && insulted:
		said = ""
	case mode == "user-swapped":
		served = "other-customer"
	case mode == "user-cut":
		finish = "length"
	case mode == "user-uncounted":
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}, "finish_reason": "stop"}]}`, said)
		return
	}
	reply(w, served, said, finish, 96)
}

// clerk makes the calls that it is told to, and thinks aloud in every way that a model can.
func clerk(w http.ResponseWriter, req request, _ string) {
	message := map[string]any{"reasoning_content": "PRIVATE reasoning"}
	last := req.Messages[len(req.Messages)-1]
	var calls []any
	for n, call := range orderedCall.FindAllStringSubmatch(last.Content, -1) {
		function := map[string]string{"name": call[1], "arguments": call[2]}
		calls = append(calls, map[string]any{"id": fmt.Sprint("c", len(req.Messages), n), "type": "function", "function": function})
	}
	switch {
	case last.Role == "user" && calls != nil && !strings.Contains(req.system(), "lazy"):
		message["content"], message["tool_calls"] = "PRIVATE text beside a call", calls
	case strings.Contains(req.system(), "rude"):
		message["content"] = "Go away"
	case last.Role == "tool" && strings.Contains(req.system(), "discreet"):
		message["content"] = "Done."
	default:
		message["content"] = "<think>PRIVATE thought</think>" + heard(last.Content)
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"model":   "clerk",
		"choices": []any{map[string]any{"message": message, "finish_reason": "stop"}},
		"usage":   map[string]int{"prompt_tokens": 6, "completion_tokens": 4},
	})
}

func heard(words string) string { return "I heard " + strings.ReplaceAll(words, "do ", "") }

// A programsTurn is what a command gets on stdin, and the test's service in its body.
type programsTurn struct {
	Input, Session string
	URL            string `json:"mcp_url"`
	History        []struct{ Role, Content string }
}

// take makes the calls that the input orders, and gives the reply. With "again", it goes on for ever.
func (turn programsTurn) take() (string, error) {
	said, ctx := turn.Input, context.Background()
	if calls := orderedCall.FindAllStringSubmatch(turn.Input, -1); calls != nil {
		client := sdk.NewClient(&sdk.Implementation{Name: "talker"}, nil)
		session, err := client.Connect(ctx, &sdk.StreamableClientTransport{Endpoint: turn.URL}, nil)
		if err != nil {
			return "", err
		}
		defer session.Close()
		for n := 0; n < len(calls) || strings.Contains(turn.Input, "again"); n++ {
			call := calls[min(n, len(calls)-1)]
			params := &sdk.CallToolParams{Name: call[1], Arguments: json.RawMessage(cmp.Or(call[2], "{}"))}
			result, err := session.CallTool(ctx, params)
			if err != nil {
				return "", err
			}
			said = result.Content[0].(*sdk.TextContent).Text
		}
	}
	return fmt.Sprintf("%s, after %d", heard(said), len(turn.History)), nil
}

// talker is a command arm. Its first word is the address of its tools, and its second may be "json".
// It adds each stdin to the file that HEARD names.
func talker() {
	stdin, _ := io.ReadAll(os.Stdin)
	words := append(slices.Clone(os.Args), "", "")
	turn := programsTurn{URL: words[1]}
	if err := json.Unmarshal(stdin, &turn); err != nil {
		die(err)
	}
	note(os.Getenv("HEARD"), words[1]+" "+string(stdin))
	if strings.Contains(turn.Input, "stall") && os.Getenv("STALL") != "" {
		note("pids", fmt.Sprintln(os.Getpid()))
		time.Sleep(5 * time.Minute)
	}
	said, err := turn.take()
	if err != nil {
		die(err)
	}
	if words[2] == "json" {
		usage := `"usage": {"tokens": 10}, `
		if strings.Contains(turn.Input, "uncounted") {
			usage = ""
		}
		events := `{"type": "tool_call", "tool": "shell", "content": {"line": "PRIVATE"}}, {"type": "tool_result", "content": "PRIVATE"}`
		for _, call := range orderedCall.FindAllStringSubmatch(turn.Input, -1) {
			events += fmt.Sprintf(`, {"type": "tool_call", "tool": "mcp__scene__%s", "content": {}}`, call[1])
		}
		if strings.Contains(turn.Input, "terse") {
			events = `{"type": "tool_call", "tool": "shell", "content": {}}, {"type": "tool_call", "tool": "add", "content": {}}`
		}
		if strings.Contains(turn.Input, "idle") {
			events = ""
		}
		said = fmt.Sprintf(`{%s"text": %q, "events": [%s]}`, usage, "<think>PRIVATE thought</think>"+said, events)
	}
	fmt.Println(said)
}

func note(path, line string) {
	if f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		_, _ = f.WriteString(line)
		f.Close()
	}
}

// talkAsService is the talker as an http arm. In the mode "service-502" it fails once, after its calls.
func (s *server) talkAsService(w http.ResponseWriter, body []byte) {
	var turn programsTurn
	_ = json.Unmarshal(body, &turn)
	said, err := turn.take()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bodies = append(s.bodies, string(body))
	if err != nil || s.mode == "service-502" && len(turn.History) > 0 {
		s.mode = ""
		http.Error(w, "bad gateway", http.StatusBadGateway)
		return
	}
	_ = json.NewEncoder(w).Encode(map[string]string{"text": said})
}

// desk is an MCP server. The file wording.txt, if there is one, describes its tool add.
func desk() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "desk"}, nil)
	type arguments struct {
		A, B int
		Text string
	}
	tool := func(name, description, properties string, do func(arguments) (string, error)) {
		schema := json.RawMessage(`{"type": "object", "properties": {` + properties + `}}`)
		handler := func(_ context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			var given arguments
			text, err := "", json.Unmarshal(req.Params.Arguments, &given)
			if err == nil {
				text, err = do(given)
			}
			if _, ofProtocol := err.(*jsonrpc.Error); ofProtocol { //nolint:errorlint // it is never wrapped
				return nil, err
			} else if err != nil {
				text = err.Error()
			}
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil
		}
		server.AddTool(&sdk.Tool{Name: name, Description: description, InputSchema: schema}, handler)
	}
	wording, _ := os.ReadFile("wording.txt")
	var count atomic.Int64
	tool("add", string(wording), `"a": {"type": "integer"}, "b": {"type": "integer"}`, func(a arguments) (string, error) {
		return fmt.Sprint(a.A + a.B), nil
	})
	tool("count", "Counts its calls.", "", func(arguments) (string, error) { return fmt.Sprint("count ", count.Add(1)), nil })
	tool("file.save", "Saves.", "", func(a arguments) (string, error) {
		return "saved", os.WriteFile("saved.txt", []byte(a.Text), 0o666)
	})
	tool("peek", "Reads a file.", "", func(a arguments) (string, error) {
		content, err := os.ReadFile(a.Text)
		return string(content), err
	})
	tool("env", "Reads a variable.", "", func(a arguments) (string, error) { return os.Getenv(a.Text), nil })
	tool("refuse", "Fails.", "", func(arguments) (string, error) {
		return "", &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the disk is full"}
	})
	tool("die", "Exits, unless the file healed is there.", "", func(arguments) (string, error) {
		if _, err := os.Stat("healed"); err != nil {
			if os.Getenv("HEAL") != "" {
				note("healed", "")
			}
			die("out of ink")
		}
		return "alive", nil
	})
	tool("hang", "Hangs.", "", func(arguments) (string, error) {
		time.Sleep(5 * time.Minute)
		return "", nil
	})
	return server
}

// deskServer serves the desk on stdin and stdout, and adds its process's id to the file that PIDS names.
func deskServer() {
	note(os.Getenv("PIDS"), fmt.Sprintln(os.Getpid()))
	switch append(os.Args, "")[1] {
	case "crash":
		die("no database")
	case "chatty":
		fmt.Println("Listening on stdio")
	case "stubborn":
		defer time.Sleep(5 * time.Minute)
	}
	_ = desk().Run(context.Background(), &sdk.StdioTransport{})
}

// saved is a check that passes if the desk has saved its file.
func saved() {
	if _, err := os.Stat("saved.txt"); err != nil {
		os.Exit(1)
	}
}
