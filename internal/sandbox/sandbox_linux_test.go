package sandbox

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
)

// tree makes a folder of executable files. A text that begins with "->" makes a link, and $ROOT is the folder.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	if err := Usable(); err != nil {
		require.Empty(t, os.Getenv("MASTERWORK_NO_SKIP"), err)
		t.Skip(err)
	}
	root := t.TempDir()
	for name, content := range files {
		path, content := filepath.Join(root, name), strings.ReplaceAll(content, "$ROOT", root)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			require.NoError(t, os.Symlink(target, path))
		} else {
			require.NoError(t, os.WriteFile(path, []byte(content), 0o777))
		}
	}
	return root
}

func boxOf(t *testing.T, dir string, policy Policy, argv ...string) (*Box, Call) {
	t.Helper()
	var err error
	policy.Program, err = proc.NewProgram(dir, argv, nil)
	require.NoError(t, err)
	policy.Hidden.Private = append(policy.Hidden.Private, dir)
	return New(policy), Call{Call: policy.Program.Call("", []byte("stdin"))}
}

func output(t *testing.T, dir string, policy Policy, argv ...string) string {
	t.Helper()
	box, call := boxOf(t, dir, policy, argv...)
	stdout, stderr, err := box.Run(t.Context(), call)
	require.NoError(t, err, stderr)
	return strings.TrimSpace(stdout)
}

func TestAProgramEndsAsItDoesOutside(t *testing.T) {
	dir := tree(t, map[string]string{"no-interpreter": "echo"})
	for _, argv := range [][]string{
		{"sh", "-c", "cat; echo said >&2"},
		{"sh", "-c", "exit 75"},
		{"sh", "-c", "exit 137"},
		{"sh", "-c", "kill -9 $$"},
		{"sh", "-c", "kill 0"},
		{"sh", "-c", "echo 'bwrap: forged' >&2; exit 1"},
		{"head", "-c", "17000000", "/dev/zero"},
		{"./no-interpreter"},
		{"./absent"},
	} {
		box, call := boxOf(t, dir, Policy{}, argv...)
		ending := func(stdout, stderr string, err error) string {
			exit, _ := errors.AsType[*exec.ExitError](err)
			_, neverRan := errors.AsType[proc.StartError](err)
			if errors.Is(err, proc.ErrFlood) {
				stdout, stderr = "", ""
			}
			return fmt.Sprintln(stdout, stderr, err, exit != nil && exit.Exited(), neverRan)
		}
		assert.Equal(t, ending(call.Run(t.Context())), ending(box.Run(t.Context(), call)), argv)
	}
}

func TestACancelledCallGivesItsCause(t *testing.T) {
	dir := tree(t, nil)
	box, call := boxOf(t, dir, Policy{}, "sleep", "300")
	call.Listener = NewListener()
	defer call.Listener.Close()
	ctx, cancel := context.WithCancelCause(t.Context())
	go func() {
		<-call.Listener.settled
		cancel(context.DeadlineExceeded)
	}()
	_, _, err := box.Run(ctx, call)
	assert.Equal(t, context.DeadlineExceeded, err)
}

func TestAProgramFindsItsEnvironmentAndNoMoreOfTheHomeFolder(t *testing.T) {
	const show = "#!/bin/sh\ncat "
	root := tree(t, map[string]string{
		"home/secret": "secret",

		"home/.local/share/uv/python/3.13.1/bin/python3.13":    show + "$ROOT/project/.venv/lib/package $ROOT/home/.local/share/uv/python/3.13/lib/python3.13/os",
		"home/.local/share/uv/python/3.13.1/lib/python3.13/os": "uv",
		"home/.local/share/uv/python/3.13":                     "->3.13.1",
		"project/.venv/pyvenv.cfg":                             "home = $ROOT/home/.local/share/uv/python/3.13/bin\n",
		"project/.venv/bin/python":                             "->$ROOT/home/.local/share/uv/python/3.13/bin/python3.13",
		"project/.venv/lib/package":                            "",
		"project/.venv/bin/tool":                               "#!$ROOT/project/.venv/bin/python\n",

		"home/.pyenv/shims/snake":               show + "$ROOT/home/.pyenv/versions/$(cat .python-version)",
		"home/.pyenv/versions/3":                "pyenv",
		"project/.python-version":               "3",
		"home/.nvm/v22/bin/runtime":             show + "$ROOT/home/.nvm/v22/lib/node_modules/part",
		"home/.nvm/v22/bin/global":              "->../lib/node_modules/cli.js",
		"home/.nvm/v22/lib/node_modules/cli.js": "#!/usr/bin/env runtime\n",
		"home/.nvm/v22/lib/node_modules/part":   "global",
		"project/node_modules/.bin/local":       "->../a/cli.js",
		"project/node_modules/a/cli.js":         show + "node_modules/b",
		"project/node_modules/b":                "local",
	})
	t.Setenv("HOME", root+"/home")
	t.Setenv("PATH", root+"/home/.pyenv/shims:"+root+"/home/.nvm/v22/bin:"+os.Getenv("PATH"))
	for program, want := range map[string]string{
		".venv/bin/tool": "uv", "snake": "pyenv", "global": "global", "node_modules/.bin/local": "local",
	} {
		script := program + "; cat " + root + "/home/secret; true"
		assert.Equal(t, want, output(t, root+"/project", Policy{}, program))
		assert.Equal(t, want, output(t, root+"/project", Policy{}, "sh", "-c", "exec 2>&-; "+strings.Replace(script, ";", " ;", 1)))
	}
}

func TestAFolderThatHoldsTheWorkshopOrTheHomeFolderDoesNotShowThem(t *testing.T) {
	root := tree(t, map[string]string{
		"open": "open", "home/key": "key", "app/cases": "cases", "app/other": "other", "app/agent": "agent",
		"app/lib/code": "code", "app/lib/alias": "->../cases", "app/lib/out": "->$ROOT/home/key", "app/lib/in": "->../agent",
	})
	t.Setenv("HOME", root+"/home")
	policy := Policy{Read: []string{root, root + "/app/lib"}, Hidden: Hidden{Secret: []string{root + "/app/cases"}}}
	got := output(t, root+"/app", policy, "sh", "-c", "cat ../open ../home/key cases other lib/*; true")
	assert.Equal(t, "opencodeagent", got)

	box, _ := boxOf(t, root+"/app", Policy{Read: []string{root + "/home"}}, "true")
	assert.ErrorContains(t, box.Ready(), "cannot show all of")
}

func TestASecretThatIsMadeDuringACallIsNotSeen(t *testing.T) {
	root := tree(t, map[string]string{"app/agent": "", "app/signals/keep": "", "work/keep": ""})
	policy := Policy{Read: []string{root + "/app"}, Hidden: Hidden{Secret: []string{root + "/app/ledger"}}}
	box, call := boxOf(t, root+"/app", policy, "sh", "-c",
		"cd "+root+"/app; until test -e signals/made; do sleep 0.01; done; ls")
	call.Dir, call.Listener = root+"/work", NewListener()
	defer call.Listener.Close()
	go func() {
		<-call.Listener.settled
		assert.NoError(t, errors.Join(os.Mkdir(root+"/app/ledger", 0o777), disk.Write(root+"/app/signals/made", nil)))
	}()
	stdout, stderr, err := box.Run(t.Context(), call)
	require.NoError(t, err, stderr)
	assert.Equal(t, "agent\nsignals\n", stdout)
}

func TestCallsShareNothingThatTheyCanWrite(t *testing.T) {
	dir := tree(t, map[string]string{"listed/file": ""})
	box, call := boxOf(t, dir, Policy{Read: []string{dir}}, "sh", "-c",
		`for d in . /tmp ~ /dev/shm listed /usr /etc; do test -e $d/mark && echo seen; touch $d/mark && echo $d; done; true`)
	for range 2 {
		stdout, stderr, err := box.Run(t.Context(), call)
		require.NoError(t, err, stderr)
		assert.Equal(t, []string{".", "/tmp", Home, "/dev/shm"}, strings.Fields(stdout))
	}
	assert.False(t, disk.Exists(dir+"/mark"))
}

func TestOnlyNamedVariablesArePassedAndNoWithheldOne(t *testing.T) {
	dir := tree(t, nil)
	for _, name := range []string{"NAMED", "KEY", "UNNAMED"} {
		t.Setenv(name, name)
	}
	box, call := boxOf(t, dir, Policy{PassEnv: []string{"NAMED", "KEY"}}, "sh", "-c", "echo $NAMED $KEY $UNNAMED $SET")
	call.Env = proc.Env{"SET": "SET"}
	call.Withheld = func(name, _ string) bool { return name == "KEY" }
	stdout, _, err := box.Run(t.Context(), call)
	require.NoError(t, err)
	assert.Equal(t, "NAMED SET\n", stdout)
}

func TestLinksThatCouldLeadToAChecksOwnFilesAreCut(t *testing.T) {
	root := tree(t, map[string]string{
		"app/want":          "",
		"work/file":         "",
		"work/inner":        "->file",
		"work/dangling":     "->later",
		"work/system":       "->/usr/bin/env",
		"work/direct":       "->$ROOT/app/want",
		"work/above":        "->..",
		"work/chained":      "->above/app/want",
		"work/by-proc":      "->/proc/self/cwd/../app/want",
		"work/by-home":      "->" + Home + "/../..$ROOT/app/want",
		"app/data/want":     "",
		"work/to-read":      "->$ROOT/app/data/want",
		"work/once-made":    "->build/../../app/want",
		"work/deep/er/file": "",
		"work/remade":       "->deep/er",
		"work/once-remade":  "->remade/../../file",
	})
	box, _ := boxOf(t, root+"/app", Policy{Read: []string{root + "/app/data"}}, "cmp", "want")
	require.NoError(t, box.CutLinks(root+"/work"))
	entries, err := os.ReadDir(root + "/work")
	require.NoError(t, err)
	var left []string
	for _, entry := range entries {
		left = append(left, entry.Name())
	}
	assert.Equal(t, []string{"dangling", "deep", "file", "inner", "remade", "system"}, left)
}

func TestARefsCopyHasItsLoansAndNoMoreOfToday(t *testing.T) {
	root := tree(t, map[string]string{
		"venv/weights":                   "weights",
		"conf/.env":                      "key",
		"node_modules/today/index.js":    "today",
		"package.json":                   "today",
		"runs/.refs/1/.venv/pyvenv.cfg":  "",
		"runs/.refs/1/.venv/lib/weights": "->$ROOT/venv/weights",
		"runs/.refs/1/conf/.env":         "->$ROOT/conf/.env",
	})
	copied := root + "/runs/.refs/1"
	hidden := Hidden{Secret: []string{root + "/runs"}, Private: []string{root}, Copies: map[string]string{copied: root}}
	policy := Policy{Hidden: hidden, Read: []string{copied + "/conf"}}
	look := "cat .venv/lib/weights conf/.env ../../../node_modules/today/index.js ../../../package.json; true"
	assert.Equal(t, "weights", output(t, copied, policy, "sh", "-c", look))
}

func TestTheEntryImportsOnlySyscall(t *testing.T) {
	entry, err := build.ImportDir("entry", 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"syscall"}, entry.Imports)
}
