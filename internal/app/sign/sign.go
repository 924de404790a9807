// Package sign records a person's answer to a rule that waits for one.
package sign

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Sign answers one rule of the run at path, and returns its new record and its
// folder. The signature's Arm may be empty when only one candidate waits.
func Sign(path string, s results.Signature) (*results.Record, string, error) {
	s.By, s.Reason = text.Squeeze(s.By), text.Squeeze(s.Reason)
	if s.By == "" || s.Reason == "" {
		return nil, "", fault.New("a signature needs a name and a reason").Hint("give --by NAME and --reason TEXT")
	}
	dir := folder(path)
	onDisk, err := results.ReadRecord(dir)
	if err != nil {
		return nil, "", err
	}
	j, err := results.OpenJournal(dir)
	if err != nil {
		return nil, "", err
	}
	defer j.Close()
	l, err := ledger.Read(filepath.Join(dir, filepath.FromSlash(onDisk.Ledger)))
	if err != nil {
		return nil, "", err
	}

	// The ledger's record is the one that counts: anyone can edit the folder's.
	rec := onDisk
	if !onDisk.Verdict.Held() {
		var end *ledger.End
		if j.Header != nil {
			end = l.LastEnd(j.Header.ID)
		}
		if end == nil || !j.Matches(end.Mark) {
			return nil, "", fault.At(text.Path(dir), "its journal is not the one that the ledger in %s recorded", text.Path(l.Dir)).
				Hint("restore the run's folder where it was written, and the ledger from git")
		}
		rec = new(*end.Record)
		rec.Rules = slices.Clone(rec.Rules)
		rec.Dir, rec.Workshop, rec.Ledger = onDisk.Dir, onDisk.Workshop, onDisk.Ledger
	}
	if err := answer(rec, s); err != nil {
		return nil, "", fault.Within(text.Path(dir), err)
	}
	conclude.Gated(rec, text.Path(dir))
	if err := l.End(j, rec); err != nil {
		return nil, "", err
	}
	return rec, dir, results.Write(dir, j, rec)
}

// folder also takes a run's bare name, or a file in its folder.
func folder(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		path = filepath.Dir(path)
	} else if named := filepath.Join(workshop.Find(disk.Abs(".")), workshop.Runs, path); err != nil && disk.Exists(named) {
		path = named
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return disk.Abs(path)
}

func answer(rec *results.Record, s results.Signature) error {
	var open []string
	var matches []int
	for i, r := range rec.Rules {
		if r.ArmVerdict != verdict.NeedsSignature || r.Outcome != verdict.NeedsSignature {
			continue
		}
		open = append(open, "--rule "+r.Rule+" --arm "+r.Arm)
		if r.Rule == s.Rule && (s.Arm == "" || s.Arm == r.Arm) {
			matches = append(matches, i)
		}
	}
	switch {
	case len(open) == 0:
		return fault.New("the run is %s, and nothing in it waits for a signature", rec.Verdict).
			Hint("a signature answers NEEDS_SIGNATURE once, and can change no other verdict")
	case len(matches) == 0:
		return fault.New("the rule %q does not wait for a signature there", s.Rule).Hint("these do: %s", strings.Join(open, ", "))
	case len(matches) > 1:
		return fault.New("%d candidates wait for the rule %q", len(matches), s.Rule).Hint("sign for one at a time: %s", strings.Join(open, ", "))
	}
	row := &rec.Rules[matches[0]]
	if row.Outcome = verdict.Accepted; s.Refused {
		row.Outcome = verdict.Rejected
	}
	s.Arm, s.Date = row.Arm, time.Now().UTC().Truncate(time.Millisecond)
	rec.Signatures, rec.Date = append(slices.Clone(rec.Signatures), s), s.Date
	for i, r := range rec.Rules {
		if r.Arm == s.Arm && !slices.Contains(r.Stamps, conclude.Signed) {
			rec.Rules[i].Stamps = append(slices.Clone(r.Stamps), conclude.Signed)
		}
	}
	return nil
}
