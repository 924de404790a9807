package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["serves"] = cmdServes }

// serves ARG... starts masterwork serve on a free port, and stops it once it is ready. With ! it must be held.
func cmdServes(ts *testscript.TestScript, neg bool, args []string) {
	cmd := exec.Command(onScriptPath(ts, "masterwork"), append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = append(os.Environ(), "PATH="+ts.Getenv("PATH"), "HOME="+ts.Getenv("HOME"))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	ready := false
	for lines := bufio.NewScanner(stdout); !ready && lines.Scan(); {
		fmt.Fprintln(ts.Stdout(), lines.Text())
		ready = strings.HasPrefix(lines.Text(), "serving ")
	}
	if ready {
		// A signal lets it stop a server that it launched. Windows has none to send.
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			ts.Check(cmd.Process.Kill())
		}
	}
	code := exitCode(cmd.Wait())
	fmt.Fprint(ts.Stderr(), stderr.String())
	switch {
	case neg && ready:
		ts.Fatalf("it serves, and should be held")
	case neg && code != 4, !neg && !ready:
		ts.Fatalf("it exited with code %d", code)
	}
}

// onScriptPath finds a program as a script's exec would.
func onScriptPath(ts *testscript.TestScript, name string) string {
	for _, dir := range filepath.SplitList(ts.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	return name
}
