package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

func init() { programs["caller"] = caller }

// caller is an agent that knows nothing of masterwork. It puts its last word to each model that the others name,
// and prints the last reply. "forever" asks without end, and "tell" adds its environment and stdin to its question.
func caller() {
	words, question := os.Args[1:len(os.Args)-1], os.Args[len(os.Args)-1]
	answer := ""
	for _, word := range words {
		switch word {
		case "forever":
			for {
				callModel("m", question)
			}
		case "tell":
			stdin, _ := io.ReadAll(os.Stdin)
			question += strings.Join(os.Environ(), " ") + " stdin: " + string(stdin)
		default:
			answer = callModel(word, question)
		}
	}
	fmt.Println(answer)
}

// callModel swallows every error, as some agents do.
func callModel(model, question string) string {
	body, _ := json.Marshal(map[string]any{
		"model": model, "messages": []map[string]string{{"role": "user", "content": question}},
	})
	resp, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		return "I do not know."
	}
	defer resp.Body.Close()
	var answer struct {
		Choices []struct{ Message struct{ Content string } }
	}
	if json.NewDecoder(resp.Body).Decode(&answer) != nil || len(answer.Choices) == 0 {
		return "I do not know."
	}
	return answer.Choices[0].Message.Content
}
