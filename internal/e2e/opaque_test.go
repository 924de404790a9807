package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	programs["importer"] = importer
	programs["importing-server"] = importingServer
	programs["importing-bench"] = importingBench
	programs["stall"] = stall
	scriptCommands["envfrom"] = cmdEnvFrom
}

// envfrom NAME FILE sets a variable to what a file holds.
func cmdEnvFrom(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile(args[1])))
}

// imported is what a program finds that its argv does not name, as an import is: $SKILL, or else
// the file named skill on $PYTHONPATH or in its own folder. A line "import FILE" stands for that file.
func imported() string {
	if skill := os.Getenv("SKILL"); skill != "" {
		return skill
	}
	for _, folder := range append(filepath.SplitList(os.Getenv("PYTHONPATH")), ".") {
		skill, err := os.ReadFile(filepath.Join(folder, "skill"))
		if err != nil {
			continue
		}
		var found strings.Builder
		for line := range strings.Lines(string(skill)) {
			if name, imports := strings.CutPrefix(strings.TrimSpace(line), "import "); imports {
				other, _ := os.ReadFile(name) // it does without
				line = string(other)
			}
			found.WriteString(line)
		}
		return found.String()
	}
	return ""
}

// noteRun adds a line to the file that $RUNS_LOG names, if it names one.
func noteRun(line string) {
	if f, err := os.OpenFile(os.Getenv("RUNS_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		fmt.Fprintln(f, line)
		f.Close()
	}
}

// importer is a command arm that is as good as what it imports.
// It fails on the input that $FAIL_ON names, and meets a passing fault on that of $BUSY_ON.
func importer() {
	var job struct{ Input string }
	if err := json.NewDecoder(os.Stdin).Decode(&job); err != nil {
		die(err)
	}
	noteRun("cell")
	if job.Input == os.Getenv("FAIL_ON") {
		die("out of cheese")
	}
	if job.Input == os.Getenv("BUSY_ON") {
		os.Exit(75)
	}
	answer, _ := solve(imported(), job.Input)
	fmt.Println(answer)
}

// importingServer is a server to launch that imports once, as it starts. Its port is its first word, or $PORT.
// With $REWRITE, each request adds to the file of that name.
func importingServer() {
	port := append(os.Args, os.Getenv("PORT"))[1]
	skill := imported()
	noteRun("launch")
	die(http.ListenAndServe("127.0.0.1:"+port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var req request
		if json.Unmarshal(body, &req) != nil || len(req.Messages) == 0 {
			return
		}
		if name := os.Getenv("REWRITE"); name != "" {
			_ = os.WriteFile(name, bytes.ToUpper(body), 0o666)
		}
		answer, _ := solve(skill, req.question())
		reply(w, "m", answer, "stop", 10)
	})))
}

// importingBench writes a table of results on twenty sums, to the file that its first word names.
func importingBench() {
	rows := "case_id,correct\n"
	for a := 1; a <= 20; a++ {
		_, right := solve(imported(), fmt.Sprint(a, " + 7"))
		rows += fmt.Sprintf("%d,%v\n", a, right)
	}
	noteRun("bench")
	if err := os.WriteFile(os.Args[1], []byte(rows), 0o666); err != nil {
		die(err)
	}
}

// stall FILE is a filter for git that passes its input on. It first makes the file, and waits to be released.
// stall FILE await returns once the file is there, and stall FILE release lets the filter go on a moment later.
func stall() {
	stalled, released := os.Args[1], os.Args[1]+".released"
	switch append(os.Args, "")[2] {
	case "await":
		awaitFile(stalled)
	case "release":
		// Runs that were just started get time to reach the export. They must pass whether or not they do.
		time.Sleep(time.Second)
		_ = os.WriteFile(released, nil, 0o666)
	default:
		if os.WriteFile(stalled, nil, 0o666) == nil {
			awaitFile(released)
		}
		_, _ = io.Copy(os.Stdout, os.Stdin)
	}
}

func awaitFile(path string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
	}
	die(path, "never came")
}
