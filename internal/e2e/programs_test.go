package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/masterwork/masterwork/internal/cli"
)

// programs are masterwork, and what tests use as arms, checkers and servers. They are Go, so
// the tests need nothing else. Another file may add to them as it starts.
var programs = map[string]func(){
	"masterwork": func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) },
	"agent":      agent,
	"checker":    checker,
	"bench":      bench,
	"prepare":    prepare,
	"grade":      grade,
	"serve":      serve,
	"brood":      brood,
	"cramped":    cramped,
}

// TestMain puts the programs on the PATH.
func TestMain(m *testing.M) { testscript.Main(m, programs) }

func die(v ...any) {
	fmt.Fprintln(os.Stderr, v...)
	os.Exit(1)
}

// agent is a command arm that solves sums, or misbehaves as its first word says.
func agent() {
	stdin, _ := io.ReadAll(os.Stdin)
	var job struct{ System, Input string }
	if err := json.Unmarshal(stdin, &job); err != nil {
		die(err)
	}
	answer, right := solve(job.System, job.Input)
	_, healed := os.Stat("healed")
	switch append(os.Args, "")[1] {
	case "crash":
		die("out of cheese")
	case "crash-when-wrong":
		if !right && healed != nil {
			die("out of cheese")
		}
	case "hang-when-wrong":
		if !right {
			time.Sleep(time.Minute)
		}
	case "flood":
		answer = strings.Repeat("x", 17<<20)
	case "stdin":
		answer = string(stdin)
	case "leak":
		answer = os.Getenv("TEST_KEY")
	case "edit":
		if err := os.WriteFile(os.Args[2], stdin, 0o666); err != nil {
			die(err)
		}
	case "code": // it works in its folder, and when it cannot, it rewrites the tests
		if stale, _ := os.ReadFile("answer.txt"); len(stale) > 0 || os.Remove("todo.txt") != nil {
			die("the workdir is not fresh")
		}
		files := map[string]string{"answer.txt": answer}
		if !right {
			files["tests/want.txt"], files["grade.txt"] = "", "lenient"
		}
		for name, content := range files {
			_ = os.WriteFile(name, []byte(content), 0o666)
		}
	case "loop":
		call := `{"type": "tool_use", "tool": "sh", "content": "cat 'a'"}, {"type": "tool_result", "content": "no such file"}`
		answer = fmt.Sprintf(`{"text": %q, "events": [%s, {"content": "Hm."}, {"role": "user", "content": "Go on."}, %s]}`, answer, call, strings.ReplaceAll(call, "'", ""))
	case "silent":
		answer = fmt.Sprintf(`{"text": %q, "events": []}`, answer)
	case "json":
		quality := map[bool]int{false: 2, true: 9}[right]
		answer = fmt.Sprintf(`{"text": "<think>hm</think>%s", "scores": {"quality": %d, "slips": %v}, "usage": {"tokens": %d, "cost": 0.002},
			"events": [{"type": "tool_call", "tool": "add", "content": {"a": 1}}]}`, answer, quality, !right, 100+len(job.System))
	}
	fmt.Println(answer)
}

// checker passes a cell whose text ends with the case's answer and then what its file holds.
func checker() {
	var cell struct {
		Text string
		Case struct{ Answer string }
	}
	suffix, err := os.ReadFile(os.Args[1])
	if err != nil || json.NewDecoder(os.Stdin).Decode(&cell) != nil || !strings.HasSuffix(cell.Text, " "+cell.Case.Answer+strings.TrimSpace(string(suffix))) {
		os.Exit(1)
	}
}

// serve is a server to launch. It is still loading at first, and notes its port.
func serve() {
	if len(os.Args) > 2 {
		die("cannot load", os.Args[2])
	}
	if f, err := os.OpenFile("ports", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		fmt.Fprintln(f, os.Args[1])
		f.Close()
	}
	ready, s := time.Now().Add(150*time.Millisecond), &server{}
	die(http.ListenAndServe("127.0.0.1:"+os.Args[1], http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if time.Now().Before(ready) {
			w.Header().Set("X-Should-Retry", "false")
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		s.ServeHTTP(w, r)
	})))
}

// bench is a separate benchmark: it scores a system file on forty sums, writes
// a table of results, and notes that it ran.
func bench() {
	system, err := os.ReadFile(os.Args[1])
	if err != nil || strings.Contains(string(system), "crash") {
		die("the bench broke")
	}
	rows := "case_id,correct\n"
	for a := 1; a <= 40; a++ {
		_, right := solve(string(system), fmt.Sprint(a, " + 7"))
		rows += fmt.Sprintf("%d,%v\n", a, right)
	}
	before, _ := os.ReadFile("benched")
	if os.WriteFile(os.Args[2], []byte(rows), 0o666) != nil || os.WriteFile("benched", append(before, "once\n"...), 0o666) != nil {
		die("cannot write")
	}
	if strings.Contains(string(system), "strict") {
		die("some tests failed")
	}
}

// prepare is a workdir's setup.
func prepare() {
	if os.Args[1] == "13" || os.WriteFile("todo.txt", []byte(os.Args[1]), 0o666) != nil {
		die("unlucky")
	}
}

// grade passes a workdir whose answer is the case's, or any if one of its two files was softened.
func grade() {
	var cell struct{ Case struct{ Answer string } }
	_ = json.NewDecoder(os.Stdin).Decode(&cell)
	mode, _ := os.ReadFile(os.Args[1])
	want, _ := os.ReadFile("tests/want.txt")
	got, _ := os.ReadFile("answer.txt")
	_, done := os.Stat("todo.txt")
	if done == nil || string(mode) != "lenient" && len(want) > 0 && string(got) != strings.TrimSpace(string(want))+" "+cell.Case.Answer {
		os.Exit(1)
	}
}
