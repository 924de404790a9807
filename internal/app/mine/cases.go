package mine

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// mostCases is more than anyone will review, and bounds the memory that they take.
const mostCases = 1000

var caseEndings = []string{".csv", ".tsv", ".json", ".jsonl"}

// A Draft says what went into the cases file. The development cases come first.
type Draft struct {
	Development int    `json:"development"`
	Holdout     int    `json:"holdout"`
	From        string `json:"holdout_from,omitempty"`
	Straddling  int    `json:"straddling"` // left out: late, but from a conversation that began before the split
	Unused      int    `json:"unused"`     // left out: with no question, the same as another, or beyond the limit
}

type draftCase struct {
	ID           string `json:"id"`
	Split        string `json:"split"`
	Date         string `json:"date"`
	Question     string `json:"question"`
	History      []turn `json:"history"`
	Reply        string `json:"reply"` // the one that was corrected
	Correction   string `json:"correction"`
	Source       string `json:"source"`
	Conversation string `json:"conversation"`

	family string
	at     time.Time
}

type turn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// writeCases writes no file when there are no cases.
func writeCases(path string, cases []draftCase, corrections int) (*Draft, error) {
	cases = distinct(cases)
	d := &Draft{Unused: corrections - len(cases)}
	if len(cases) == 0 {
		return d, nil
	}
	at := splitAt(cases)
	later := heldOut(cases, at)
	d.Development = at
	d.Holdout = len(later)
	d.Straddling = len(cases) - at - len(later)
	cases = append(cases[:at], later...)
	for i := range cases {
		cases[i].Split = "development"
		if i >= at {
			cases[i].Split = "holdout"
			d.From = cases[at].Date
		}
	}
	return d, create(path, encode(strings.ToLower(filepath.Ext(path)), cases))
}

// distinct puts cases in date order and names each after what it asks, so that
// no question is on both sides and a later draft has the same ids.
func distinct(cases []draftCase) (kept []draftCase) {
	slices.Reverse(cases)
	slices.SortStableFunc(cases, func(a, b draftCase) int {
		return cmp.Or(a.at.Compare(b.at), strings.Compare(a.Source, b.Source))
	})
	seen := map[string]bool{}
	for _, c := range cases {
		asked := []string{text.Squeeze(c.Question)}
		for _, t := range c.History {
			asked = append(asked, text.Squeeze(t.Content))
		}
		sum := seal.Sum(asked...)
		c.ID = "case-" + hex.EncodeToString(sum[:6])
		if !c.at.IsZero() {
			c.Date = c.at.Format(time.RFC3339)
		}
		if !seen[c.ID] {
			seen[c.ID] = true
			kept = append(kept, c)
		}
	}
	return kept
}

// splitAt returns how many cases go to development, so that the smaller side is as large as can be.
func splitAt(cases []draftCase) int {
	best, smaller := len(cases), 0
	for at := 1; at < len(cases); at++ {
		if cases[at].Date == cases[at-1].Date {
			continue
		}
		if n := min(at, len(heldOut(cases, at))); n > 0 && n >= smaller {
			best, smaller = at, n
		}
	}
	return best
}

// heldOut is the cases from at on whose conversations have none before it.
func heldOut(cases []draftCase, at int) []draftCase {
	early := map[string]bool{}
	for _, c := range cases[:at] {
		early[c.family] = true
	}
	return slices.DeleteFunc(slices.Clone(cases[at:]), func(c draftCase) bool { return early[c.family] })
}

// encode writes to memory, and only strings, so nothing in it can fail.
func encode(ending string, cases []draftCase) []byte {
	if ending == ".json" {
		data, _ := disk.JSON(cases)
		return data
	}
	var out bytes.Buffer
	if ending == ".jsonl" {
		for _, c := range cases {
			out.WriteString(compact(c))
		}
		return out.Bytes()
	}
	out.WriteString("\ufeff") // or Excel takes it for a local code page
	w := csv.NewWriter(&out)
	if ending == ".tsv" {
		w.Comma = '\t'
	}
	_ = w.Write(strings.Fields("id split date question history reply correction source conversation"))
	for _, c := range cases {
		fields := []string{
			c.ID, c.Split, c.Date, c.Question, compact(c.History), c.Reply, c.Correction, c.Source, c.Conversation,
		}
		for i, f := range fields {
			fields[i] = text.NoFormula(text.Inert(strings.TrimSpace(strings.ReplaceAll(f, "\r\n", "\n"))))
		}
		_ = w.Write(fields)
	}
	w.Flush()
	return out.Bytes()
}

func compact(v any) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v)
	return out.String()
}

// create fails if the file has appeared while the histories were being read.
func create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return disk.Unwritable(path, err)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return casesExist(path)
	}
	if err != nil {
		return disk.Unwritable(path, err)
	}
	_, err = f.Write(data)
	if err := cmp.Or(err, f.Close()); err != nil {
		_ = os.Remove(path) // half a file would stand in the way of the next try
		return disk.Unwritable(path, err)
	}
	return nil
}
