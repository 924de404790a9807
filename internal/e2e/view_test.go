package e2e

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/results"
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

func TestTheViewerAnswersOnlyItsOwnReader(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	address, _ := viewing(t, dir)
	for _, c := range []struct {
		status  int
		headers []string
	}{
		{200, nil},
		{200, []string{"Host", "localhost:1", "Sec-Fetch-Site", "same-origin"}},
		{200, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-User", "?1", "Sec-Fetch-Dest", "document"}},
		{403, []string{"Host", "other.test", "Sec-Fetch-Site", "same-origin"}},
		{403, []string{"Origin", "http://other.test"}},
		{403, []string{"Origin", "http://127.0.0.1:1"}},
		{403, []string{"Origin", "null"}},
		{403, []string{"Sec-Fetch-Site", "same-site"}},
		{403, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}},
		{403, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-User", "?1", "Sec-Fetch-Dest", "iframe"}},
	} {
		status, _ := fetchPage(t, address, c.headers...)
		assert.Equal(t, c.status, status, c.headers)
	}

	// A link among the runs is no run, and a name cannot lead out of them.
	masterwork(t, dir, ok, "run", "trial.cue", "--diagnostic", "--out", "elsewhere")
	outside, _ := filepath.Glob(filepath.Join(dir, "elsewhere", "trial-*"))
	name := filepath.Base(outside[0])
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "runs"), 0o777))
	_ = os.Symlink(outside[0], filepath.Join(dir, "runs", name)) // Windows may not allow it
	require.Contains(t, viewed(t, address+"/runs/"+name), "Its folder is elsewhere")
	for _, path := range []string{"/trial.cue", "/runs/..%2Felsewhere%2F" + name, "/runs/" + name + "/record.json"} {
		status, _ := fetchPage(t, address+path)
		assert.Equal(t, http.StatusNotFound, status, path)
	}

	refused, err := command(dir, "view", "--listen", "0.0.0.0:0").CombinedOutput()
	require.Equal(t, 2, exitCode(err))
	require.Contains(t, string(refused), "--token-env")
	address, _ = viewing(t, dir, "--token-env", "TOKEN")
	password := func(p string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte("any:"+p)) }
	for authorization, want := range map[string]int{
		"": 401, password(""): 401, password("another"): 401, password("the-token"): 200, "Bearer the-token": 200,
	} {
		status, _ := fetchPage(t, address, "Authorization", authorization, "Host", "other.test")
		assert.Equal(t, want, status, authorization)
	}
}

func TestTheViewerFindsRunsAndSaysWhatToDoAboutBrokenOnes(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	put(t, dir, "trial.cue", strings.Replace(get(t, dir, "trial.cue"), `gate: "gate.cue"`, "", 1))
	put(t, dir, "cases.csv", sumsWithIDs(1, 10))
	var runs []string
	for _, share := range []string{"20", "70", "90"} {
		put(t, dir, "new.md", "right="+share)
		masterwork(t, dir, ok, "run", "trial.cue", "--note", "share of "+share)
		runs = append(runs, record(t, dir, ok, "trial.cue").Run)
	}
	first, _ := viewing(t, dir, "latest")
	address, path, _ := strings.Cut(first, "/runs/")
	require.Equal(t, runs[2], path)
	require.Regexp(t, `(?s)system text of new.*right=.*90`, viewed(t, first))

	listed := func(query string) []string {
		_, table, _ := strings.Cut(viewed(t, address+"/?"+query), "<table")
		return regexp.MustCompile(`share of \d+`).FindAllString(table, -1)
	}
	require.Equal(t, []string{"share of 90", "share of 70", "share of 20"}, listed(""))
	require.Equal(t, []string{"share of 70"}, listed("q=OF+70+share+"+runs[1]))
	require.Len(t, listed("verdict=COMPLETE&spec=trial.cue&kind=real&axis=tokens"), 3)
	for _, query := range []string{"verdict=ACCEPTED", "spec=other.cue", "kind=simulated", "axis=polite"} {
		require.Empty(t, listed(query), query)
	}
	require.Contains(t, viewed(t, address+"/?axis=tokens"), "tokens over time")

	// The ledger is believed over a record, and remembers a run whose folder is gone.
	folder := filepath.Join(dir, "runs", runs[0])
	put(t, folder, "record.json", strings.ReplaceAll(get(t, folder, "record.json"), "COMPLETE", "ACCEPTED"))
	require.NotContains(t, viewed(t, address), "ACCEPTED")
	require.Contains(t, viewed(t, address+"/runs/"+runs[0]), "differs from the ledger")
	require.NoError(t, os.Remove(filepath.Join(folder, "journal.jsonl")))
	require.NoError(t, os.Rename(folder, filepath.Join(dir, "runs", "forged-000000000000")))
	require.Contains(t, viewed(t, address), "ACCEPTED, not in the ledger")
	require.Contains(t, viewed(t, address+"/runs/"+runs[0]), "put the folder back")

	folder = filepath.Join(dir, "runs", runs[1])
	put(t, folder, "journal.jsonl", strings.Replace(get(t, folder, "journal.jsonl"), "\n", "\nnot a line\n", 1))
	_, page := fetchPage(t, address+"/runs/"+runs[1]+"/case?scene=sums&case=7")
	require.Contains(t, page, "the journal is damaged")
	require.Contains(t, page, "restore it from a copy")
	require.Contains(t, viewed(t, address+"/runs/"+runs[1]), "the journal is damaged")
	require.Contains(t, viewed(t, address+"/runs/latest"), "share of 90")
	status, page := fetchPage(t, address+"/runs/nothing")
	require.Equal(t, http.StatusNotFound, status)
	require.Contains(t, page, "no run named")

	require.NoError(t, os.RemoveAll(filepath.Join(dir, "runs")))
	first, _ = viewing(t, dir, "latest")
	require.Contains(t, viewed(t, first), "Its folder is gone")
}

func TestFormat1OpensInTheViewerAndStaysAsItWas(t *testing.T) {
	t.Parallel()
	fixtures, _ := filepath.Glob(filepath.Join(module, "testdata", "format1*"))
	require.NotEmpty(t, fixtures)
	for _, fixture := range fixtures {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS(fixture)))
		require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
		before := disk.TakeSnapshot(dir, func(string) bool { return false })
		address, kill := viewing(t, dir, "--out", "kept")
		pages := crawl(t, address, everyLink, "/?kind=all")
		kill()

		records, _ := filepath.Glob(filepath.Join(dir, "kept", "*", "record.json"))
		for _, path := range records {
			rec, err := results.ReadRecord(filepath.Dir(path))
			require.NoError(t, err)
			require.Contains(t, pages["/runs/"+rec.Run], "<strong>"+rec.Verdict+"</strong>", path)
		}
		casePages := slices.DeleteFunc(slices.Collect(maps.Keys(pages)), func(path string) bool {
			return !strings.Contains(path, "/case?")
		})
		require.NotEmpty(t, casePages, fixture)
		require.Empty(t, pagesWith(pages, "This cannot be shown"), fixture)
		require.Equal(t, before, disk.TakeSnapshot(dir, func(string) bool { return false }))
	}
}
