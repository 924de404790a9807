package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// acceptedRehearsal returns a workshop, and the folder in it of a simulated run that was accepted.
func acceptedRehearsal(t *testing.T) (dir, run string) {
	dir = t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
	put(t, dir, "cases.csv", string(sums(1, 20)))
	put(t, dir, "gate.cue", `rules: better: {axis: "correct", beats: "noise"}`)
	put(t, dir, "s.cue", `purpose: {question: "Is it better?", if_accepted: "keep it", if_rejected: "drop it"}
arms: {incumbent: model: simulated: care: 0, careful: model: simulated: care: 1}
scenes: sums: {cases: "cases.csv", ask: "What is {{a}} + {{b}}?", axes: correct: number: "{{answer}}"}
gate: "gate.cue"`)
	masterwork(t, dir, ok, "freeze", "s.cue")
	rec := record(t, dir, ok, "s.cue")
	require.Equal(t, verdict.Accepted, rec.Verdict)
	return dir, rec.Dir
}

// putRecord writes a record with some of its fields replaced.
func putRecord(t *testing.T, runDir, original string, edits map[string]any) {
	var fields map[string]any
	require.NoError(t, json.Unmarshal([]byte(original), &fields))
	for name, value := range edits {
		fields[name] = value
	}
	data, err := json.Marshal(fields)
	require.NoError(t, err)
	put(t, runDir, "record.json", string(data))
}

func withoutWarnings(junit string) string {
	var kept []string
	for _, line := range strings.Split(strings.ReplaceAll(junit, "</", "&#xA;</"), "&#xA;") {
		if !strings.HasPrefix(line, "warning: ") {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

func TestAnEditedRecordHasNoSayAndIsNamed(t *testing.T) {
	t.Parallel()
	dir, run := acceptedRehearsal(t)
	runDir := filepath.Join(dir, run)
	original := get(t, runDir, "record.json")
	junit := func() string { return masterwork(t, dir, ok, "report", run, "--format", "junit") }
	want := junit()
	require.Contains(t, want, `<skipped message="ACCEPTED (simulated`)

	edits := map[string]any{
		"stamps":  []string{},
		"rules":   []string{},
		"cost":    12.5,
		"verdict": verdict.HeldAtGate,
		"run":     "other-000000000000",
		"date":    "2020-01-01T00:00:00Z",
	}
	for _, journal := range []string{"kept", "deleted"} {
		if journal == "deleted" {
			require.NoError(t, os.Remove(filepath.Join(runDir, "journal.jsonl")))
		}
		for field, value := range edits {
			// The record is not trusted to say where its ledger is, either.
			putRecord(t, runDir, original, map[string]any{field: value, "ledger": "record.json"})
			got := junit()
			require.Contains(t, got, "warning: In record.json, "+field+" is ", journal)
			require.Equal(t, withoutWarnings(want), withoutWarnings(got), "%s, with the journal %s", field, journal)
		}
		putRecord(t, runDir, original, map[string]any{"dir": "there", "workshop": "..", "ledger": ""})
		require.Equal(t, want, junit())
	}
}

func TestEveryReaderKeepsAStampThatWasTakenOutOfTheRecord(t *testing.T) {
	t.Parallel()
	dir, run := acceptedRehearsal(t)
	runDir := filepath.Join(dir, run)
	put(t, runDir, "record.json", strings.ReplaceAll(get(t, runDir, "record.json"), `"simulated",`, ""))

	markdown := masterwork(t, dir, ok, "report", run, "--format", "markdown")
	require.Contains(t, markdown, "## ACCEPTED (simulated")
	require.Contains(t, markdown, "In record.json, stamps is")
	page := masterwork(t, dir, ok, "report", run, "-o", "-")
	require.Regexp(t, `<strong>ACCEPTED</strong> <span class="stamp" [^>]*>simulated`, page)
	require.Contains(t, page, "In record.json, stamps is")

	for shown, args := range map[string][]string{
		"careful: ACCEPTED  (simulated": {"review", run},
		`"stamps":["simulated"`:         {"pairs", run, "--axis", "correct"},
	} {
		var stdout, stderr strings.Builder
		cmd := command(dir, args...)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		require.NoError(t, cmd.Run())
		require.Contains(t, stdout.String(), shown)
		require.Contains(t, stderr.String(), "differs from the ledger in stamps")
	}
}

func TestAReportWarnsOfAVerdictWhoseEndingTheLedgerLacks(t *testing.T) {
	t.Parallel()
	dir, run := acceptedRehearsal(t)
	ends, err := filepath.Glob(filepath.Join(dir, "runs", "ledger", "*.end.json"))
	require.NoError(t, err)
	require.NoError(t, os.Remove(ends[0]))
	require.Contains(t, masterwork(t, dir, ok, "report", run, "--format", "markdown"), "start and no ending")
}

func TestAReportWarnsOfAVerdictThatWasCopiedAwayFromItsLedger(t *testing.T) {
	t.Parallel()
	dir, run := acceptedRehearsal(t)
	const warning = "No ledger was found"
	require.NotContains(t, masterwork(t, dir, ok, "report", run, "--format", "markdown"), warning)
	away := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(away, "copy"), os.DirFS(filepath.Join(dir, run))))
	require.Contains(t, masterwork(t, away, ok, "report", "./copy", "--format", "markdown"), warning)
}

func TestAHoldThatNeverReachedTheLedgerIsTakenAtItsWord(t *testing.T) {
	t.Parallel()
	dir, run := acceptedRehearsal(t)
	require.NoError(t, os.RemoveAll(filepath.Join(dir, run)))
	require.Equal(t, verdict.HeldAtGate, record(t, dir, []int{4}, "s.cue").Verdict)
	markdown := masterwork(t, dir, ok, "report", run, "--format", "markdown")
	require.Contains(t, markdown, "## HELD_AT_GATE")
	require.NotContains(t, markdown, "differs")
}

// fileStates lists every file and folder under dir, with its size and the time of its last change.
func fileStates(t *testing.T, dir string) (states []string) {
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			states = append(states, fmt.Sprint(path, " ", info.Size(), " ", info.ModTime()))
		}
		return err
	})
	require.NoError(t, err)
	return states
}

// Modes do not bind root, so a read-only folder is tested by seeing that nothing in it changes.
func TestReadersWriteNothingAndNeedNoLock(t *testing.T) {
	t.Parallel()
	dir, run := acceptedRehearsal(t)
	runDir := filepath.Join(dir, run)
	page := filepath.Join(t.TempDir(), "page.html")
	read := func(verifyExit int) {
		masterwork(t, dir, []int{verifyExit}, "verify", run)
		masterwork(t, dir, ok, "review", run)
		masterwork(t, dir, ok, "pairs", run, "--axis", "correct")
		masterwork(t, dir, ok, "report", run, "--format", "junit")
		masterwork(t, dir, ok, "report", run, "-o", page)
	}

	held, err := results.OpenJournal(runDir)
	require.NoError(t, err)
	read(0)
	masterwork(t, dir, []int{2}, "review", run, "--decide", "reject", "--by", "Ada", "--reason", "too long")
	require.NoError(t, held.Close())

	for _, gone := range []struct {
		name       string
		verifyExit int
	}{{".lock", 0}, {"record.json", 4}} {
		require.NoError(t, os.Remove(filepath.Join(runDir, gone.name)))
		before := fileStates(t, dir)
		read(gone.verifyExit)
		require.Equal(t, before, fileStates(t, dir))
	}
}

func TestAStoredFileOfNULBytesGetsAHintAboutGit(t *testing.T) {
	t.Parallel()
	dir, run := acceptedRehearsal(t)
	refusal := func(args ...string) string {
		out, err := command(dir, args...).CombinedOutput()
		require.Equal(t, 2, exitCode(err), "%s", out)
		return string(out)
	}
	const want = "is damaged: it is not text\nhint: masterwork wrote this file; restore it from git or a backup"
	crashed := strings.Repeat("\x00", 4096)

	put(t, filepath.Join(dir, run), "record.json", crashed)
	require.Contains(t, refusal("report", run), "record.json: "+want)

	starts, err := filepath.Glob(filepath.Join(dir, "runs", "ledger", "*.start.json"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(starts[0], []byte(crashed), 0o666))
	require.Contains(t, refusal("log"), ".start.json: "+want)
}
