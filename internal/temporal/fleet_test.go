package temporal

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cli"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/results"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"masterwork":          func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) },
		"masterwork-temporal": func() { os.Exit(cli.MainOn(&Engine{}, os.Args[1:], os.Stdout, os.Stderr)) },
		"agent":               agent,
		"caller":              caller,
		"toolserver":          toolServer,
	})
}

// agent is right by a draw from its cell and the share in its system text. It notes each
// start in $STARTS, and a question that begins with hold waits while $STARTS.hold exists.
func agent() {
	var in struct{ System, Input string }
	_ = json.NewDecoder(os.Stdin).Decode(&in)
	if log, err := os.OpenFile(os.Getenv("STARTS"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		fmt.Fprintln(log, os.Getenv("WORKER"), in.System, in.Input)
	}
	for strings.HasPrefix(in.Input, "hold") && disk.Exists(os.Getenv("STARTS")+".hold") {
		time.Sleep(20 * time.Millisecond)
	}
	seed := sha256.Sum256([]byte(in.System + in.Input))
	switch {
	case strings.HasSuffix(in.Input, "fail"):
		os.Exit(1)
	case in.Input == "large":
		noise := make([]byte, 5<<20*3/4)
		_, _ = rand.NewChaCha8(seed).Read(noise)
		_ = os.WriteFile("work", noise[:1<<20], 0o666)
		fmt.Print(base64.StdEncoding.EncodeToString(noise), os.Getenv("TEMPORAL_GRPC_META_TOKEN"))
	case fmt.Sprintf("%02d", seed[0]%100) < in.System:
		fmt.Print("right")
	}
}

// A fleet is a dev server on loopback, and a workshop.
type fleet struct {
	testing.TB
	address, dir, starts, queue string
	env                         []string
}

func newFleet(t testing.TB) fleet {
	t.Helper()
	server := os.Getenv("MASTERWORK_TEMPORAL")
	if server == "" {
		require.Empty(t, os.Getenv("MASTERWORK_NO_SKIP"), "MASTERWORK_TEMPORAL is not set")
		t.Skip("set MASTERWORK_TEMPORAL to Temporal's command line program")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	f := fleet{t, free.Addr().String(), t.TempDir(), filepath.Join(t.TempDir(), "starts"), "", nil}
	require.NoError(t, free.Close())
	_, port, _ := net.SplitHostPort(f.address)
	f.start(exec.Command(server, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--log-level", "error"))
	f.await(func() bool {
		return exec.Command(server, "operator", "namespace", "describe", "-n", "default", "--address", f.address).Run() == nil
	})
	f.put("incumbent.md", "30")
	f.put("new.md", "90")
	return f
}

func (f fleet) put(name, content string) {
	require.NoError(f, disk.Write(filepath.Join(f.dir, name), []byte(content)))
}

func (f fleet) await(happened func() bool) {
	f.Helper()
	require.Eventually(f, happened, 2*time.Minute, 50*time.Millisecond)
}

func (f fleet) start(cmd *exec.Cmd) (kill func()) {
	require.NoError(f, cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	f.Cleanup(kill)
	return kill
}

func (f fleet) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = f.dir, append(os.Environ(), "STARTS="+f.starts, "TEMPORAL_ADDRESS="+f.address, "TEMPORAL_TASK_QUEUE="+f.queue, "TEMPORAL_CONFIG_FILE="+os.DevNull)
	cmd.Env = append(cmd.Env, f.env...)
	return cmd
}

// checkout is the same fleet in a copy of the workshop.
func (f fleet) checkout() fleet {
	from := f.dir
	f.dir = f.TempDir()
	require.NoError(f, os.CopyFS(f.dir, os.DirFS(from)))
	return f
}

func (f fleet) worker(slots int, env ...string) (kill func()) {
	cmd := f.command("masterwork-temporal", "worker", "--address", f.address, "--slots", fmt.Sprint(slots))
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), f.Output()
	return f.start(cmd)
}

func (f fleet) run(program string) (rec results.Record) {
	f.Helper()
	var stderr bytes.Buffer
	cmd := f.command(program, "run", "s.cue", "--json")
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	require.NoError(f, json.Unmarshal(out, &rec), "%s", &stderr)
	return rec
}

func (f fleet) started(part string) int {
	log, _ := os.ReadFile(f.starts)
	return strings.Count(string(log), part)
}
