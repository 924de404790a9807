package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
)

// A mishap is what becomes of a request in place of its reply.
type mishap int

const (
	none        mishap = iota
	cut                // the connection breaks
	badGateway         // 502
	unknown4xx         // which loses the cell
	failure            // cut off before any text, which fails the cell
	interrupted        // the run is stopped while the request is in flight
)

// incumbentRight is how often the incumbent is right. Each request is a new draw.
const incumbentRight = 0.65

// A faultyModel plays both arms of one run.
type faultyModel struct {
	world faultyWorld
	seed  int

	mu        sync.Mutex
	draws     map[string]int
	interrupt context.CancelFunc
}

func (m *faultyModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req request
	if json.NewDecoder(r.Body).Decode(&req) != nil {
		return
	}
	asked := req.system() + req.question()
	m.mu.Lock()
	m.draws[asked]++
	draw, interrupt := m.draws[asked], m.interrupt
	m.mu.Unlock()

	candidate, share := strings.Contains(req.system(), "right=9"), incumbentRight
	if candidate {
		share += m.world.gain
	}
	right := chance(m.world.name, m.seed, asked, draw) < share
	switch m.world.fault(candidate, right, chance("luck", m.world.name, m.seed, asked, draw)) {
	case none:
		answer, _ := solve(map[bool]string{true: "right=100", false: "right=0"}[right], req.question())
		reply(w, "m", answer, "stop", 10)
	case cut:
		panic(http.ErrAbortHandler)
	case badGateway:
		w.Header().Set("Retry-After-Ms", "1")
		http.Error(w, "bad gateway", http.StatusBadGateway)
	case unknown4xx:
		http.Error(w, "no", http.StatusUnprocessableEntity)
	case failure:
		reply(w, "m", nil, "length", 10)
	case interrupted:
		interrupt()
		panic(http.ErrAbortHandler)
	}
}

// frozenWorkshop is what each run of a world starts from. A lock holds no arm, so each run can have its own server.
func frozenWorkshop(t *testing.T, w faultyWorld) string {
	dir := t.TempDir()
	require.NoError(t, furnish(dir, unknownEndpoint))
	put(t, dir, "cases.csv", string(sums(1, w.cases)))
	masterwork(t, dir, ok, "freeze", "trial.cue")
	return dir
}

const unknownEndpoint = "http://model.invalid/v1"

// A faultyRun is one run of a world, in a workshop of its own.
type faultyRun struct {
	model     *faultyModel
	dir, spec string
}

// playToVerdict gives the same command again after each hold, as its next step says.
func playToVerdict(ctx context.Context, w faultyWorld, template string, seed int) (*results.Record, error) {
	dir, err := os.MkdirTemp(filepath.Dir(template), "run")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	r := faultyRun{&faultyModel{world: w, seed: seed, draws: map[string]int{}}, dir, filepath.Join(dir, "trial.cue")}
	server := httptest.NewServer(r.model)
	defer server.Close()
	if err := os.CopyFS(dir, os.DirFS(template)); err != nil {
		return nil, err
	}
	written, err := os.ReadFile(r.spec)
	if err != nil {
		return nil, err
	}
	spec := strings.ReplaceAll(string(written), unknownEndpoint, server.URL+"/v1") + w.policy + "\n"
	var loaded *specs.Spec

	const mostCommands = 200
	for command := range mostCommands {
		if spec != string(written) {
			written = []byte(spec)
			if err := os.WriteFile(r.spec, written, 0o666); err != nil {
				return nil, err
			}
			loaded, err = specs.Load(r.spec)
			if err != nil {
				return nil, err
			}
		}
		killAt := 0
		if command < w.kills {
			killAt = 1 + int((float64(command)+chance("kill", seed, command))*float64(2*w.cases-1)/float64(w.kills))
		}
		record, err := r.command(ctx, loaded, killAt)
		if err != nil || !record.Verdict.Held() {
			return record, err
		}
		switch {
		case !strings.Contains(spec, w.afterHold):
			spec += w.afterHold + "\n"
		case record.Cells.Failed > 0 && !strings.Contains(spec, "allow_missing"):
			// Some cells have used up their redraws.
			spec += "allow_missing: 1000\n"
		}
	}
	return nil, fmt.Errorf("still held after %d commands", mostCommands)
}

// command runs the spec once. Unless killAt is 0, it leaves the files as a kill would after so many cells.
func (r faultyRun) command(ctx context.Context, spec *specs.Spec, killAt int) (*results.Record, error) {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	r.model.mu.Lock()
	r.model.interrupt = interrupt
	r.model.mu.Unlock()

	var killed *moment
	progress := func(done, _ int) {
		if killAt > 0 && done >= killAt && killed == nil {
			killed = r.now()
			interrupt()
		}
	}
	result, err := runner.RunSpec(ctx, spec, runner.Options{Progress: progress})
	if err != nil && !errors.Is(err, context.Canceled) {
		return nil, err
	}
	if killed != nil {
		return &results.Record{Verdict: "HELD_BY_A_KILL"}, r.goBackTo(killed)
	}
	return result.Record, nil
}

// A moment is what a run has stored so far.
type moment struct {
	journal string
	size    int64
	endings []string
}

func (r faultyRun) endings() []string {
	found, _ := filepath.Glob(filepath.Join(r.dir, "ledger", "*.end.json"))
	return found
}

func (r faultyRun) now() *moment {
	journals, _ := filepath.Glob(filepath.Join(r.dir, "runs", "*", "journal.jsonl"))
	info, _ := os.Stat(journals[0])
	return &moment{journal: journals[0], size: info.Size(), endings: r.endings()}
}

// goBackTo takes away what the run stored after a moment, which a killed process could not have written.
func (r faultyRun) goBackTo(m *moment) error {
	err := os.Truncate(m.journal, m.size)
	for _, ending := range r.endings() {
		if !slices.Contains(m.endings, ending) {
			err = errors.Join(err, os.Remove(ending))
		}
	}
	return err
}
