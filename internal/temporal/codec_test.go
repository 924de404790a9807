package temporal

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
)

const codecAuth = "Bearer the-right-token"

// codecServer compresses where a real one would encrypt. It quotes a credential that it refuses.
func codecServer(t *testing.T) (endpoint string) {
	codec := converter.NewPayloadCodecHTTPHandler(converter.NewZlibCodec(converter.ZlibCodecOptions{AlwaysEncode: true}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if auth := r.Header.Get("Authorization"); auth != codecAuth || r.Header.Get("X-Namespace") != "default" {
			http.Error(w, "not "+auth, http.StatusUnauthorized)
			return
		}
		codec.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// encodings are those of all the payloads in the histories of the fleet's queue.
func (f fleet) encodings() (all []string) {
	c, err := client.Dial(client.Options{HostPort: f.address, Logger: logger{func(string) {}}})
	require.NoError(f, err)
	defer c.Close()
	list, err := c.ListWorkflow(f.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("TaskQueue = %q", f.queue)})
	require.NoError(f, err)
	encoding := regexp.MustCompile(`key:\s*"encoding"\s+value:\s*"([^"]+)"`)
	for _, w := range list.GetExecutions() {
		for events := c.GetWorkflowHistory(f.Context(), w.GetExecution().GetWorkflowId(), "", false, 0); events.HasNext(); {
			event, err := events.Next()
			require.NoError(f, err)
			for _, match := range encoding.FindAllStringSubmatch(event.String(), -1) {
				all = append(all, match[1])
			}
		}
	}
	return all
}

func TestAProfilesCodecIsTriedFirst(t *testing.T) {
	f := fleet{TB: t, address: "127.0.0.1:1", dir: t.TempDir()}
	f.put("temporal.toml", fmt.Sprintf("[profile.default.codec]\nendpoint = %q\nauth = \"Bearer a-wrong-token\"\n", codecServer(t)))
	worker := func(env ...string) string {
		f.env = append([]string{"TEMPORAL_CONFIG_FILE=" + filepath.Join(f.dir, "temporal.toml")}, env...)
		out, err := f.command("masterwork-temporal", "worker").CombinedOutput()
		require.Error(t, err)
		return string(out)
	}
	assert.Contains(t, worker(), "Temporal's codec cannot be used: Unauthorized: not Bearer [key]")
	for _, way := range []string{"TEMPORAL_CODEC_AUTH=" + codecAuth, "TEMPORAL_CODEC_ENDPOINT="} {
		assert.Contains(t, worker(way), "Temporal cannot be reached", way)
	}
}
