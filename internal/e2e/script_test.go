package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/rogpeppe/go-internal/testscript"
)

var module, _ = filepath.Abs("../..")

// scriptCommands are those that a script has beside testscript's own. Another file may add to them as it starts.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"exits": cmdExits, "server": cmdServer, "calls": cmdCalls, "requests": cmdRequests,
	"sums": cmdSums, "append": cmdAppend, "replace": cmdReplace, "drop": cmdDrop, "fill": cmdFill,
	"find": cmdFind, "copy": cmdCopy, "arrow": cmdArrow, "nowhere": cmdNowhere, "closed": cmdClosed, "second": cmdSecond,
	"follow": cmdFollow,
}

var scriptBinary = flag.String("script.binary", "", "play the scripts on this program, which is named masterwork")

// TestScripts starts each script in a copy of testdata/workshop, with a hundred
// sums in cases.csv and a server at $ENDPOINT.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(module, "testdata", "script"),
		Setup: func(env *testscript.Env) error {
			s := &server{}
			listener := httptest.NewServer(s)
			env.Defer(listener.Close)
			env.Values["server"] = s
			env.Values["next"], env.Values["followed"] = new(string), new(string)
			env.Setenv("ENDPOINT", listener.URL+"/v1")
			env.Setenv("MODULE", module)
			if *scriptBinary != "" {
				env.Setenv("PATH", filepath.Dir(*scriptBinary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			}
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
			}
			return furnish(env.WorkDir, listener.URL+"/v1")
		},
		RequireExplicitExec: true,
		Condition:           scriptCondition,
		Cmds:                scriptCommands,
	})
}

// furnish leaves alone the files that a script brought.
func furnish(dir, endpoint string) error {
	base := os.DirFS(filepath.Join(module, "testdata", "workshop"))
	err := fs.WalkDir(base, ".", func(name string, d fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		if _, absent := os.Stat(path); err != nil || absent == nil {
			return err
		} else if d.IsDir() {
			return os.Mkdir(path, 0o777)
		}
		data, err := fs.ReadFile(base, name)
		return errors.Join(err, os.WriteFile(path, data, 0o666))
	})
	specs, _ := filepath.Glob(filepath.Join(dir, "*.*"))
	for _, path := range specs {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "$ENDPOINT") {
			err = errors.Join(err, os.WriteFile(path, []byte(strings.ReplaceAll(string(data), "$ENDPOINT", endpoint)), 0o666))
		}
	}
	// .git makes this folder the workshop, wherever temporary files go.
	return errors.Join(err, os.Mkdir(filepath.Join(dir, ".git"), 0o777), os.WriteFile(filepath.Join(dir, "cases.csv"), sums(1, 100), 0o666))
}

func sums(from, count int) []byte {
	rows := []byte("a,b,answer\n")
	for a := from; a < from+count; a++ {
		rows = fmt.Appendf(rows, "%d,7,%d\n", a, a+7)
	}
	return rows
}

func number(ts *testscript.TestScript, word string) int {
	n, err := strconv.Atoi(word)
	ts.Check(err)
	return n
}

func write(ts *testscript.TestScript, name, content string) {
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o666))
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// exits CODE PROGRAM ARG...
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	if code := exitCode(ts.Exec(args[1], args[2:]...)); code != number(ts, args[0]) {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	rememberNextStep(ts)
}

// server MODE [CALLS] switches on a fault, after so many good calls.
func cmdServer(ts *testscript.TestScript, _ bool, args []string) {
	ts.Value("server").(*server).set(args[0], number(ts, append(args, "0")[1]))
}

// calls LEAST [MOST] counts the requests since they were last looked at.
func cmdCalls(ts *testscript.TestScript, _ bool, args []string) {
	if n := len(ts.Value("server").(*server).drain()); n < number(ts, args[0]) || n > number(ts, args[len(args)-1]) {
		ts.Fatalf("%d calls, want %v", n, args)
	}
}

// requests prints them.
func cmdRequests(ts *testscript.TestScript, _ bool, _ []string) {
	fmt.Fprintln(ts.Stdout(), strings.Join(ts.Value("server").(*server).drain(), "\n"))
}

// sums FILE FROM COUNT
func cmdSums(ts *testscript.TestScript, _ bool, args []string) {
	write(ts, args[0], string(sums(number(ts, args[1]), number(ts, args[2]))))
}

// append FILE LINE...
func cmdAppend(ts *testscript.TestScript, _ bool, args []string) {
	before, _ := os.ReadFile(ts.MkAbs(args[0]))
	write(ts, args[0], string(before)+strings.Join(args[1:], "\n")+"\n")
}

// replace FILE OLD NEW
func cmdReplace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	escapes := strings.NewReplacer(`\n`, "\n", `\r`, "\r")
	if !strings.Contains(content, escapes.Replace(args[1])) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	write(ts, args[0], strings.ReplaceAll(content, escapes.Replace(args[1]), escapes.Replace(args[2])))
}

// drop FILE TEXT removes the lines that hold the text.
func cmdDrop(ts *testscript.TestScript, _ bool, args []string) {
	var kept strings.Builder
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		if !strings.Contains(line, args[1]) {
			kept.WriteString(line)
		}
	}
	write(ts, args[0], kept.String())
}

// fill FILE START MIB writes the start, then so many MiB of one letter.
func cmdFill(ts *testscript.TestScript, _ bool, args []string) {
	write(ts, args[0], strings.ReplaceAll(args[1], `\n`, "\n")+strings.Repeat("x", number(ts, args[2])<<20))
}

// find NAME PATTERN sets a variable to the one path that matches.
func cmdFind(ts *testscript.TestScript, neg bool, args []string) {
	found, _ := fs.Glob(os.DirFS(ts.MkAbs(".")), args[len(args)-1])
	if neg && len(found) > 0 || !neg && len(found) != 1 {
		ts.Fatalf("%s matches %v", args[len(args)-1], found)
	} else if !neg {
		ts.Setenv(args[0], found[0])
	}
}

// copy FOLDER FOLDER
func cmdCopy(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// arrow FILE prints each row as JSON, with its keys in order.
func cmdArrow(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(printArrow(ts.Stdout(), ts.MkAbs(args[0])))
}

func printArrow(w io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	file, err := ipc.NewFileReader(f)
	for i := 0; err == nil && i < file.NumRecords(); i++ {
		batch, broken := file.Record(i)
		if err = broken; err == nil {
			err = array.RecordToJSON(batch, w)
		}
	}
	return err
}

// nowhere TEXT fails if any file holds the text, inside an Arrow file too.
func cmdNowhere(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs("."), func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		var rows strings.Builder
		if filepath.Ext(path) == ".arrow" {
			ts.Check(printArrow(&rows, path))
		}
		if strings.Contains(ts.ReadFile(path)+rows.String(), args[0]) {
			ts.Fatalf("%s holds %q", path, args[0])
		}
		return nil
	}))
}

// closed FILE fails if something listens on a loopback port that the file lists.
func cmdClosed(ts *testscript.TestScript, _ bool, args []string) {
	for port := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			conn.Close()
			ts.Fatalf("port %s is still open", port)
		}
	}
}

// second waits for the clock's next second, to which a lock's time is kept.
func cmdSecond(*testscript.TestScript, bool, []string) {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
}
