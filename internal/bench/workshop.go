package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork"
	"github.com/masterwork/masterwork/seal"
)

// A lock is a frozen gate, as the ledger names it.
type lock struct{ gate, id string }

func (f folder) readLock(gate string) (lock, error) {
	data, err := os.ReadFile(f.path(strings.TrimSuffix(gate, ".cue") + ".lock"))
	if err != nil {
		return lock{}, err
	}
	var frozen struct{ ID string }
	err = json.Unmarshal(data, &frozen)
	return lock{gate, frozen.ID}, err
}

// copyShipped puts the shipped examples in the folder, and returns their locks.
func (f folder) copyShipped() ([]lock, error) {
	if err := os.CopyFS(string(f), masterwork.Shipped); err != nil {
		return nil, err
	}
	gates, err := fs.Glob(masterwork.Shipped, "gates/*.cue")
	if err != nil {
		return nil, err
	}
	locks := make([]lock, len(gates))
	for i, gate := range gates {
		locks[i], err = f.readLock(gate)
		if err != nil {
			return nil, err
		}
	}
	return locks, nil
}

// A template is the two ledger entries of a run that was really played.
type template struct {
	start, end string // as their files hold them

	// These are the values that differ from one run to another.
	Date, Run, Journal, Gate, Lock, Inputs, First string
	Candidates                                    [1]string
	Record                                        struct{ Date string }
}

// playTemplate plays a shipped example of 180 cases and two rules.
func (b *bench) playTemplate(ctx context.Context) (*template, error) {
	f, err := b.newFolder()
	if err != nil {
		return nil, err
	}
	defer f.remove()
	if _, err := f.copyShipped(); err != nil {
		return nil, err
	}
	if _, _, err := f.run(ctx, nil, b.masterwork, "run", "specs/cheaper.cue"); err != nil {
		return nil, err
	}
	t := &template{}
	t.start, err = t.read(f.path("runs/ledger/*.start.json"))
	if err != nil {
		return nil, err
	}
	t.end, err = t.read(f.path("runs/ledger/*.end.json"))
	return t, err
}

// read fills in the values that an entry holds, and returns its text.
func (t *template) read(pattern string) (string, error) {
	paths, err := filepath.Glob(pattern)
	if len(paths) != 1 {
		return "", errors.Join(fmt.Errorf("%d files match %s", len(paths), pattern), err)
	}
	data, err := os.ReadFile(paths[0])
	if err != nil {
		return "", err
	}
	return string(data), json.Unmarshal(data, t)
}

// writeLedger adds so many runs to the folder's ledger: one under each of the
// locks, and the rest under gates that are gone. It writes the files itself,
// since syncing each as masterwork does would take longer than the measurement.
func (f folder) writeLedger(t *template, runs int, locks []lock) error {
	for i := range runs {
		under := lock{fmt.Sprintf("gates/old-%d.cue", i), seal.Hash(rand.Text())}
		if i < len(locks) {
			under = locks[i]
		}
		date := time.Now().UTC().Add(time.Duration(i-runs) * time.Hour)
		run := "trial-" + seal.Hash(rand.Text())[:12]
		another := strings.NewReplacer(
			t.Date, date.Format(time.RFC3339Nano),
			t.Record.Date, date.Add(time.Minute).Truncate(time.Millisecond).Format(time.RFC3339Nano),
			t.Run, run,
			t.Journal, rand.Text(),
			t.Gate, under.gate,
			t.Lock, under.id,
			t.Candidates[0], seal.Hash(rand.Text()),
			t.Inputs, otherInputs(t.Inputs),
			t.First, otherInputs(t.First),
		)
		for kind, entry := range map[string]string{"start": t.start, "end": t.end} {
			entry = another.Replace(entry)
			sum := seal.Hash(seal.Canonical([]byte(entry)))[:10]
			name := fmt.Sprintf("ledger/%s-%s-%s.%s.json", date.Format("20060102T150405Z"), run, sum, kind)
			if err := f.write(name, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// otherInputs spells as many fingerprints as a ledger entry had, of other cases.
func otherInputs(spelled string) string {
	prints := make([]uint64, base64.StdEncoding.DecodedLen(len(spelled))/8)
	for i := range prints {
		prints[i] = mathrand.Uint64()
	}
	slices.Sort(prints)
	var raw []byte
	for _, p := range prints {
		raw = binary.BigEndian.AppendUint64(raw, p)
	}
	return base64.StdEncoding.EncodeToString(raw)
}
