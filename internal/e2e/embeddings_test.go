package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEmbeddingsFindWhatSharesNoWordAndTheirFailureIsStamped(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	embedder := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req struct{ Input []string }
		if json.NewDecoder(r.Body).Decode(&req) != nil || down.Load() || r.URL.Path != "/embeddings" {
			http.NotFound(w, r)
			return
		}
		var data []any
		for i, words := range slices.Backward(req.Input) {
			data = append(data, map[string]any{"index": i, "embedding": []int{strings.Count(words, "port") + strings.Count(words, "socket"), strings.Count(words, "brief")}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	defer embedder.Close()
	upstream, dir := reciting(t, fmt.Sprintf(`memory: {snapshot: "notes.jsonl", embeddings: {endpoint: %q, name: "e"}}`, embedder.URL), `recall {"query": "socket"}`, "Done.")
	assert.Empty(t, record(t, dir, ok, "s.cue").Stamps)
	assert.Contains(t, upstream.drain()[1], "The port was 80")
	down.Store(true)
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "runs")))
	assert.Equal(t, []string{"unembedded=1"}, record(t, dir, ok, "s.cue").Stamps)
	assert.NotContains(t, upstream.drain()[1], "The port was 80")
}

// llama.cpp fails a whole batch for one text of over 512 tokens, which dense text soon is.
func TestRealEmbeddingsRecallByMeaningAmongDenseTexts(t *testing.T) {
	weights := need(t, "MASTERWORK_EMBEDDING_GGUF", "an embedding model's GGUF file, with llama-server on the PATH")
	upstream, dir := reciting(t, fmt.Sprintf(`memory: {
	snapshot: "notes.jsonl"
	embeddings: launch: ["llama-server", "-m", %q, "--embeddings", "--host", "127.0.0.1", "--port", "{{port}}"]
}`, weights), `recall {"query": "who fixes my automobile"}`, "Done.")
	var notes string
	for _, note := range []string{"Take the car to Otto's garage for repairs.", "Lunch is served at noon.", strings.Repeat("[{},", 250), strings.Repeat("天气很好", 250)} {
		notes += fmt.Sprintf("{\"text\": %q}\n", note)
	}
	put(t, dir, "notes.jsonl", notes)
	assert.Empty(t, record(t, dir, ok, "s.cue").Stamps)
	recalled := upstream.drain()[1]
	assert.Contains(t, recalled, "garage")
	assert.NotContains(t, recalled, "Lunch")
}
