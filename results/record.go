// Package results is what a run leaves: the journal, which is the truth, and
// the Arrow files and record, which derive from it.
//
// Readers want [ReadRecord]. A stamp is written beside every number that it
// applies to, and an absent value is null, never NaN or 0.
package results

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Format is the version of the record, the journal, the pilot and the Arrow files.
const Format = 1

const recordFile = "record.json"

// A Record is a run's ending, as record.json holds it.
type Record struct {
	Format  int             `json:"format"`
	Run     string          `json:"run"`
	Dir     string          `json:"dir"` // from the workshop, like Spec and Gate
	Verdict verdict.Verdict `json:"verdict"`
	Reason  string          `json:"reason"`
	Next    string          `json:"next"`
	Stamps  []string        `json:"stamps"`
	Date    time.Time       `json:"date"`

	// Note is what run --note said. Commit is git's HEAD as the run began.
	// Dirty is set if files differed from that commit then, or when the run went on to play more cells.
	// They help to find a run, and are no part of its id.
	Note   string `json:"note,omitempty"`
	Commit string `json:"commit,omitempty"`
	Dirty  bool   `json:"dirty,omitempty"`

	// Rules are the rows of verdict.arrow. Under a gate, Ungated describes the
	// axes that no rule names.
	Rules      []Row       `json:"rules"`
	Ungated    []Row       `json:"ungated,omitempty"`
	Signatures []Signature `json:"signatures,omitempty"`
	Warnings   []string    `json:"warnings,omitempty"`
	Rescored   []Rescored  `json:"rescored,omitempty"`

	// Chosen is the accepted candidate that the gate's choose names, if there is one. Choice is set under choose.
	Chosen string  `json:"chosen,omitempty"`
	Choice *Choice `json:"choice,omitempty"`
	// Slices are those that the gate tested, and then those of the spec's by.
	Slices      []Slice      `json:"slices,omitempty"`
	Preferences []Preference `json:"preferences,omitempty"`
	Audits      []Audit      `json:"audits,omitempty"`

	Purpose    specs.Purpose    `json:"purpose"`
	Exceptions specs.Exceptions `json:"exceptions"`
	Workshop   string           `json:"workshop"` // from Dir, like Ledger
	Ledger     string           `json:"ledger"`
	Spec       string           `json:"spec"`
	Gate       string           `json:"gate,omitempty"`
	Attempts   int              `json:"attempts,omitempty"` // that the gate allows; 0 if it is standing
	Seeds      string           `json:"seeds"`              // such as "1-5,9"
	Unit       specs.Unit       `json:"unit,omitzero"`      // unless it is the case
	Axes       []verdict.Axis   `json:"axes"`
	Setpoints  []string         `json:"setpoints,omitempty"` // those that passed last

	// Keyed by arm or scene, and for Hashes also "gate" and "lock".
	Seals  map[string]seal.Seal `json:"seals"`
	Hashes map[string]string    `json:"hashes"`
	Served map[string][]string  `json:"served"`
	Usage  map[string]Usage     `json:"usage"`
	Prices map[string]Price     `json:"prices,omitempty"`
	// ModelPrices has, by arm and then by model, the arms that have a price under each model's name.
	ModelPrices map[string]map[string]Price `json:"model_prices,omitempty"`

	// Counting is the version of the rules by which the cells were counted. It is 0 in a record of the
	// first release, which charged no redraw.
	Counting int `json:"counting,omitempty"`
	// Redraws has each arm that had any.
	Redraws map[string]Redraws `json:"redraws,omitempty"`
	// KeptByRedraws names the candidates that only the charge for redraws keeps from acceptance.
	KeptByRedraws []string `json:"kept_by_redraws,omitempty"`
	// Failures counts the plays that failed, even if their cells were then played again.
	Failures int `json:"failures,omitempty"`
	// LateOnFailure is set when on_failure was chosen after failures had been seen.
	LateOnFailure bool `json:"late_on_failure,omitempty"`

	// Running is set when the running test decided. Stops has each candidate's under that, or under predicted futility.
	Running bool   `json:"running,omitempty"`
	Stops   []Stop `json:"stops,omitempty"`
	// Reused is set if it took plays or labels from earlier runs. Usage, Judge and Cost have only what it paid itself.
	Reused *Reused `json:"reused,omitempty"`
	// Reserve is set under a gate that has one.
	Reserve *Reserve `json:"reserve,omitempty"`

	Judge *Judging `json:"judge,omitempty"` // if there are rubrics
	// User is what the simulated users took, if they made any call. It is in no arm's Usage.
	User  *Usage   `json:"user,omitempty"`
	Cells Cells    `json:"cells"`
	Cost  *float64 `json:"cost"` // dollars, when every arm's is known, and the judge's and the user's
}

// A Rescored sets an arm's scores on an axis beside those that the run first gave.
// A mean is over cells, and is null where the axis did not or does not exist.
type Rescored struct {
	Arm     string   `json:"arm"`
	Axis    string   `json:"axis"`
	Old     *float64 `json:"old"`
	New     *float64 `json:"new"`
	Cells   int      `json:"cells"`
	Changed int      `json:"changed"`
}

// Cells counts a grid.
type Cells struct {
	Planned int `json:"planned"`
	Done    int `json:"done"`
	Lost    int `json:"lost"`
	Failed  int `json:"failed"`
}

// Usage is what one arm's plays took in all, whether or not they were done.
type Usage struct {
	Cells int `json:"cells"` // that are done
	// Unfinished counts the other plays that took tokens or money.
	Unfinished int      `json:"unfinished,omitempty"`
	Calls      int      `json:"calls,omitempty"`
	Tokens     *float64 `json:"tokens"`
	Cost       *float64 `json:"cost"`
}

// A Signature is a person's answer to one rule for one candidate.
type Signature struct {
	Arm     string    `json:"arm"`
	Rule    string    `json:"rule"`
	By      string    `json:"by"`
	Reason  string    `json:"reason"`
	Refused bool      `json:"refused"`
	Date    time.Time `json:"date"`
}

// A Row is one candidate under one rule, or without a rule on one axis.
// docs/results.md explains each column.
type Row struct {
	Run        string          `json:"run"`
	Verdict    verdict.Verdict `json:"verdict"`
	Stamps     []string        `json:"stamps"`
	Arm        string          `json:"arm"`
	ArmVerdict verdict.Verdict `json:"arm_verdict"`
	Rule       string          `json:"rule"`
	Axis       string          `json:"axis"`
	Kind       string          `json:"kind"`
	Test       verdict.Test    `json:"test"`
	Question   string          `json:"question"` // set when a person must sign
	Outcome    verdict.Verdict `json:"outcome"`

	Candidate *float64 `json:"candidate"`
	Incumbent *float64 `json:"incumbent"`
	Scale     string   `json:"scale"` // of the next three: difference, relative or level
	Estimate  *float64 `json:"estimate"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
	Band      *float64 `json:"band"`
	Threshold *float64 `json:"threshold"`
	PAccept   *float64 `json:"p_accept"`
	Worse     bool     `json:"worse"`

	Look              int      `json:"look"` // at which the candidate was decided, if the gate has several
	Looks             int      `json:"looks"`
	Units             int      `json:"units"`
	Needed            int      `json:"needed"`
	NeededIfUnchanged int      `json:"needed_if_unchanged"`
	CandidateTotal    *float64 `json:"candidate_total"`
	IncumbentTotal    *float64 `json:"incumbent_total"`

	Where  string `json:"where"`  // the slice that was tested, such as topic=tax
	Chosen string `json:"chosen"` // the run's
}

// MarshalJSON writes the row as verdict.arrow has it, nulls included.
func (r Row) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	for _, c := range verdictColumns {
		value, err := json.Marshal(c.Value(&r))
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&out, ",%q:%s", c.Field.Name, value)
	}
	out.Bytes()[0] = '{'
	return append(out.Bytes(), '}'), nil
}

// ReadRecord reads the record in a run's folder.
func ReadRecord(dir string) (*Record, error) {
	path := filepath.Join(dir, recordFile)
	if !disk.Exists(path) {
		return nil, fault.At(text.Path(dir), "is not the folder of a run that has ended").
			Hint("give the folder that masterwork run printed, such as runs/NAME-ID")
	}
	r := &Record{}
	return r, disk.ReadJSON(path, Format, r)
}
