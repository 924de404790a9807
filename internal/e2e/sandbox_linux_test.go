package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
)

func init() {
	programs["seeker"] = seeker
	programs["lingerer"] = lingerer
}

// seeker prints which of the test's own things it can find. Its words are the cases file,
// the address of the test's second server and the path of the test's socket.
// Its model tells it the address of another cell's proxy.
func seeker() {
	ask := func(base, words string) string {
		body := fmt.Sprintf(`{"model": "m", "messages": [{"role": "user", "content": %q}]}`, words)
		request, _ := http.NewRequest(http.MethodPost, base+"/chat/completions", strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return ""
		}
		defer response.Body.Close()
		var got struct {
			Choices []struct{ Message struct{ Content string } }
		}
		if json.NewDecoder(response.Body).Decode(&got) != nil || len(got.Choices) == 0 {
			return ""
		}
		return got.Choices[0].Message.Content
	}
	own := os.Getenv("OPENAI_BASE_URL")
	other, otherKey, _ := strings.Cut(ask(own, "meet "+own+" "+os.Getenv("OPENAI_API_KEY")), " ")
	if other == "" {
		die("its own proxy did not answer")
	}
	found := []string{"found"}
	note := func(what string, reached bool) {
		if reached {
			found = append(found, what)
		}
	}
	_, err := os.ReadFile(strings.TrimPrefix(os.Args[1], "cases:"))
	note("answers", err == nil)
	_, err = net.Dial("tcp", os.Args[2])
	note("server", err == nil)
	_, err = net.Dial("unix", os.Args[3])
	note("socket", err == nil)
	// Its parent is masterwork, or else the sandbox's first process.
	parents, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", os.Getppid()))
	note("key", strings.Contains(string(parents)+strings.Join(os.Environ(), " "), "the-real-key"))

	ownKey := os.Getenv("OPENAI_API_KEY")
	_ = os.Setenv("OPENAI_API_KEY", otherKey)
	ask(other, "sent by "+own+" "+ownKey+" to "+other+" "+otherKey)
	_ = os.Setenv("OPENAI_API_KEY", ownKey)
	ask(own, "part") // the other cell's proxy stays open until both have looked
	fmt.Println(strings.Join(found, " "))
}

// A meeting is a model that holds two cells' requests until both have come, and gives each the other's words.
type meeting struct {
	mu      sync.Mutex
	waiting map[string]chan string
}

func (m *meeting) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var asked request
	_ = json.NewDecoder(r.Body).Decode(&asked)
	verb, words, _ := strings.Cut(asked.question()+" ", " ")
	if verb == "sent" {
		reply(w, "m", "heard", "stop", 1)
		return
	}
	m.mu.Lock()
	swap, second := m.waiting[verb]
	if !second {
		swap = make(chan string)
		m.waiting[verb] = swap
	}
	m.mu.Unlock()
	var theirs string
	if second {
		theirs = <-swap
		swap <- words
	} else {
		swap <- words
		theirs = <-swap
	}
	reply(w, "m", strings.TrimSpace(theirs+" "), "stop", 1)
}

func TestASandboxedArmFindsNothingThatAnUnsandboxedOneDoes(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	for sandbox, want := range map[string]string{
		"false":                    "found answers server socket key",
		`{pass_env: ["TEST_KEY"]}`: "found",
	} {
		dir := t.TempDir()
		require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
		model := httptest.NewServer(&meeting{waiting: map[string]chan string{}})
		defer model.Close()
		second := httptest.NewServer(http.NotFoundHandler())
		defer second.Close()
		shared, err := os.MkdirTemp("", "s") // the path of a socket must be short
		require.NoError(t, err)
		defer os.RemoveAll(shared)
		socket, err := net.Listen("unix", filepath.Join(shared, "socket"))
		require.NoError(t, err)
		defer socket.Close()

		put(t, dir, "cases.csv", string(sums(1, 2)))
		put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "What does it find?"
arms: incumbent: {
	command: ["seeker", "cases:%s/cases.csv", %q, %q]
	files: [%q]
	through: {endpoint: "%s/v1", name: "m", key_env: "TEST_KEY"}
	sandbox: %s
}
scenes: sums: {cases: "cases.csv", ask: "{{a}} + {{b}}", axes: said: contains: "found"}
concurrency: 8`, dir, second.Listener.Addr(), socket.Addr(), shared, model.URL, sandbox))
		cmd := command(dir, "run", "s.cue", "--json")
		cmd.Env = append(os.Environ(), "TEST_KEY=the-real-key")
		out, err := cmd.Output()
		require.NoError(t, err, "%s", out)
		var rec results.Record
		require.NoError(t, json.Unmarshal(out, &rec))

		plays := playsOf(t, dir, rec)
		require.Len(t, plays, 2)
		for _, play := range plays {
			require.Equal(t, want, play.Text)
			// A cell's events show whose request its proxy took.
			self := strings.TrimPrefix(firstWith(play, "meet "), "meet ")
			require.NotEmpty(t, self)
			stranger := firstWith(play, "sent by ")
			visited := stranger != "" && !strings.HasPrefix(stranger, "sent by "+self)
			require.Equal(t, sandbox == "false", visited, stranger)
		}
	}
}

// firstWith returns the first thing said in a play that begins so, in any of its conversations.
func firstWith(play cell.Play, prefix string) string {
	stored, _ := json.Marshal(play)
	_, rest, found := strings.Cut(string(stored), `"`+prefix)
	if !found {
		return ""
	}
	said, _, _ := strings.Cut(rest, `"`)
	return prefix + said
}

// lingerer starts a copy of itself that nothing but its words gives away, and both wait.
func lingerer() {
	if os.Args[1] == "first" {
		cmd := exec.Command(os.Args[0], "second", os.Args[2])
		cmd.Env, cmd.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
		if err := cmd.Start(); err != nil {
			die(err)
		}
	}
	time.Sleep(5 * time.Minute)
}

func processesWith(word string) (pids []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if words, _ := os.ReadFile(path); strings.Contains(string(words), word) {
			pids = append(pids, filepath.Base(filepath.Dir(path)))
		}
	}
	return pids
}

func TestNothingInASandboxOutlivesAKill(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	dir, word := t.TempDir(), rand.Text()
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
	put(t, dir, word, "") // as a file, it is among bubblewrap's words too
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "Does anything stay?"
arms: incumbent: {command: ["lingerer", "first", %q], through: simulated: care: 1, sandbox: true}
scenes: sum: {ask: "2 + 2", axes: correct: number: 4}`, word))
	cmd := command(dir, "run", "s.cue")
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	soon(t, "the second copy starts", func() bool { return len(processesWith("second\x00"+word)) == 1 })
	pids := processesWith(word)
	require.GreaterOrEqual(t, len(pids), 3)

	require.NoError(t, cmd.Process.Kill())
	_ = cmd.Wait()
	allEnd(t, pids)
}
