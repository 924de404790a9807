package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

// A Verification is what [Verify] found.
type Verification struct {
	Run string `json:"run"`
	// Verified is set when every check was made, and none found a fault.
	Verified bool `json:"verified"`
	// Verdict and Stamps are the ledger's, if it has the run.
	Verdict  verdict.Verdict `json:"verdict"`
	Stamps   []string        `json:"stamps"`
	Ledger   string          `json:"ledger"`
	Cells    int             `json:"cells"`
	Replayed int             `json:"replayed"` // through a world
	Scores   int             `json:"scores"`   // recomputed
	// Faults holds the first few of each file, and More counts the rest.
	Faults []string `json:"faults"`
	More   int      `json:"more"`
	// Unrepeated counts the scores that a user's program did not give again, in a
	// journal that is whole. They stand as stored, and Example names one.
	Unrepeated int    `json:"unrepeated"`
	Example    string `json:"example,omitempty"`

	whole bool
}

func (v *Verification) fault(format string, args ...any) {
	const ofEachFile = 10
	found, like := fmt.Sprintf(format, args...), 0
	file, _, _ := strings.Cut(found, ":")
	for _, earlier := range v.Faults {
		if strings.HasPrefix(earlier, file+":") {
			like++
		}
	}
	if like < ofEachFile {
		v.Faults = append(v.Faults, found)
	} else {
		v.More++
	}
}

// Verify checks the run in a folder against the ledger, replays its cells, and
// computes its scores, bands and verdict again. It calls no model and changes
// no file. spec may be empty, for the one that the run was made from.
func Verify(ctx context.Context, path, spec string, opt Options) (*Verification, error) {
	v := &Verification{Run: filepath.Base(ledger.Folder(path)), Faults: []string{}, Stamps: []string{}}
	s, err := ledger.Reopen(path, spec)
	if altered, ok := errors.AsType[*fault.Error](err); ok && altered.Altered {
		v.fault("%s: %s", altered.Place, altered.What)
		return v, nil
	} else if err != nil {
		return nil, err
	}
	defer s.Journal.Close()
	switch {
	case s.Labelling():
		return nil, s.Unsettled()
	case s.End != nil:
	case s.Ledger.StartOf(s.Journal.ID()) != nil:
		return nil, fault.At(text.Path(s.Dir), "has not ended, so there is nothing to verify").Hint("finish it with the masterwork run that began it")
	case s.OnDisk != nil && (slices.Contains(s.OnDisk.Stamps, "rescored") || s.OnDisk.Spec == "") && s.OnDisk.Verdict == verdict.Diagnostic:
		return nil, fault.At(text.Path(s.Dir), "was made by rescore or compare, which keep no ledger entry").Hint("verify the run that it was made from")
	default:
		v.fault("ledger: it has no entry for this run's journal. If the run was copied here, name its spec with --spec")
		return v, nil
	}
	rec := s.End.Record
	v.Verdict, v.Stamps, v.Ledger, v.Cells = rec.Verdict, rec.Stamps, text.Path(s.Ledger.Dir), rec.Cells.Done+rec.Cells.Failed+rec.Cells.Lost
	v.checkHashes(s)
	results.Check(s.Dir, s.Journal, rec, func(found string) { v.fault("%s", found) })

	l, err := storedLine(s, rec, spec, opt)
	if err != nil && len(v.Faults) > 0 {
		v.fault("nothing could be recomputed: %v", err)
		return v, nil
	} else if err != nil {
		return nil, err
	}
	defer l.cast.Close()
	err = l.recompute(ctx, s, v)
	if h, held := errors.AsType[*verdict.Hold](err); held {
		v.fault("the run is now %s: %s", h.Verdict, h.Reason)
	} else if err != nil {
		return nil, err
	}
	v.Verified = len(v.Faults) == 0
	return v, nil
}

func (v *Verification) checkHashes(s *ledger.Kept) {
	rec, header := s.End.Record, s.Journal.Header
	if v.whole = s.Journal.Matches(s.End.Mark); !v.whole {
		how := "it is not what the ledger hashed"
		if s.Journal.Extends(s.End.Mark) {
			how = "it has grown since the ledger hashed it; if a resumed run was killed, finish that"
		}
		v.fault("journal.jsonl: %s", how)
	}
	if s.OnDisk == nil {
		cause, _, _ := strings.Cut(s.Unread.Error(), "\n")
		v.fault("record.json: %s", cause)
	} else {
		var stored json.RawMessage // with any field that was added
		_ = disk.ReadJSON(filepath.Join(s.Dir, "record.json"), results.Format, &stored)
		// Where the folder lies may change.
		for _, d := range differ.Values(stored, rec, "dir", "workshop", "ledger") {
			v.fault("record.json: %s is %s, and the ledger has %s", d.Field, d.Found, d.Expected)
		}
	}
	var arms []string
	for _, a := range header.Arms {
		if arms = append(arms, a.Hash); a.Hash != rec.Hashes["arms."+a.Name] {
			v.fault("journal.jsonl: the arm %s is not the one that the ledger has", a.Name)
		}
		sent := func(m chat.Message) bool { return seal.Hash(m.Content) == rec.Hashes["pieces."+a.Name] }
		if rec.Hashes["pieces."+a.Name] != "" && !slices.ContainsFunc(a.Preamble, sent) {
			v.fault("journal.jsonl: the system text of %s is not the piece that was sealed", a.Name)
		}
	}
	switch start := s.Ledger.StartOf(header.ID); {
	case start == nil:
		v.fault("ledger: the entry of this run's start is gone, so its attempt is not counted")
	case start.Lock != rec.Hashes["lock"] || start.Incumbent != arms[0] ||
		!slices.Equal(slices.Sorted(slices.Values(start.Candidates)), slices.Sorted(slices.Values(arms[1:]))):
		v.fault("ledger: the run started with other arms or under another lock than it ended")
	}
}
