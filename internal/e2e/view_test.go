package e2e

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// viewing starts masterwork view, and gives its address, which ends with no slash, and a way to kill it.
func viewing(t *testing.T, dir string, args ...string) (address string, kill func()) {
	t.Helper()
	cmd := command(dir, append([]string{"view", "--no-open"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "TOKEN=the-token"), t.Output()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err, "it did not start")
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "viewing at "), "/"), kill
}

// fetchPage gets an address with some headers, given as names and values in turn.
func fetchPage(t *testing.T, address string, headers ...string) (status int, body string) {
	t.Helper()
	req, err := http.NewRequest(http.MethodGet, address, nil)
	require.NoError(t, err)
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	raw, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return resp.StatusCode, string(raw)
}

// viewed is the HTML of a page that must be there.
func viewed(t *testing.T, address string) string {
	t.Helper()
	status, body := fetchPage(t, address)
	require.Equal(t, http.StatusOK, status, "%s\n%s", address, body)
	return body
}
