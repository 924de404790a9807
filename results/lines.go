package results

import (
	"time"

	"github.com/masterwork/masterwork/verdict"
)

// What the lines of a journal hold.

// A Header is a journal's first line: what was settled before any cell.
type Header struct {
	Format int               `json:"format"`
	ID     string            `json:"id"` // random: tells this journal from another of the same run
	Arms   []Arm             `json:"arms"`
	Tried  string            `json:"tried,omitempty"` // the inputs left out, as the ledger spells them
	Order  string            `json:"order,omitempty"` // the lock's, which shuffles the units
	Looks  int               `json:"looks,omitempty"` // likewise, if it has several
	Tools  map[string][]Tool `json:"tools,omitempty"` // by scene, of its world and its servers
	Seen   int               `json:"seen,omitempty"`  // cases whose results were known
	Kept   bool              `json:"kept,omitempty"`  // its cells count what compress kept
	// Units are those that it plans, as the ledger spells them, if its gate has a reserve.
	// FreshUnits is set when they were chosen as ones that no earlier attempt had played.
	Units      string `json:"units,omitempty"`
	FreshUnits bool   `json:"fresh_units,omitempty"`
	// Receipts is set when later runs may reuse some of its plays or labels. Lock is the one that it plays under.
	Receipts bool   `json:"receipts,omitempty"`
	Lock     string `json:"lock,omitempty"`
	// TimeoutNanos is the spec's timeout as a gated run began.
	TimeoutNanos int64 `json:"timeout_nanos,omitempty"`
	// Fresh is set when it was asked for with --fresh, or with reuse: false.
	Fresh bool `json:"fresh,omitempty"`
	// Sandboxed is set when an arm had a sandbox, so that the checks in a workdir must have one too.
	Sandboxed bool `json:"sandboxed,omitempty"`
	// ServerAxes are those of cache_share and first_token_seconds that its cells count.
	ServerAxes []string `json:"server_axes,omitempty"`
	// Skills is set when its cells are measured on their loads of skills.
	Skills bool `json:"skills,omitempty"`
	// Images has, by scene, each image's path in the run's folder under the path that the cases give it.
	Images  map[string]map[string]string `json:"images,omitempty"`
	Outline *Outline                     `json:"outline,omitempty"`
}

// An Arm is how a journal knows an arm.
type Arm struct {
	Name     string    `json:"name"`
	Hash     string    `json:"hash"`
	Frame    string    `json:"frame,omitempty"`    // the hash of all but its system text
	Kind     string    `json:"kind,omitempty"`     // such as model, launched, command, reporting, http or recorded
	Preamble []Message `json:"preamble,omitempty"` // its system text and examples
	Model    string    `json:"model,omitempty"`    // its name in the spec
	Piece    string    `json:"piece,omitempty"`    // the name that its piece gave itself
	Origin   *Origin   `json:"origin,omitempty"`
	Price    *Price    `json:"price,omitempty"` // as the run began
	// Skills are the names of its skills.
	Skills []string `json:"skills,omitempty"`
	// Settings spell some of what its hash covers, for a reader. A journal of an earlier masterwork has none.
	Settings map[string]string `json:"settings,omitempty"`
	// Texts are the files of overlays and skills in which the run's arms differ, for a reader.
	// They go by such names as overlay.AGENTS.md and skills.pdf/SKILL.md. A file that the arm lacks is empty.
	Texts map[string]string `json:"texts,omitempty"`
	// DoneCheck is the hash of the check that counted its false_done, if it had one.
	DoneCheck string `json:"done_check,omitempty"`
	// ModelPrices stand in place of Price for an arm that has one under each model's name.
	ModelPrices map[string]Price `json:"model_prices,omitempty"`
}

// An Origin is what the results of a recorded arm say of themselves.
type Origin struct {
	Format   string            `json:"format"`
	Produced bool              `json:"produced,omitempty"` // by this run
	Started  time.Time         `json:"started,omitzero"`
	Replayed bool              `json:"replayed,omitempty"` // from a cache, so perhaps older than that
	Notes    []string          `json:"notes,omitempty"`
	Kinds    map[string]string `json:"kinds"` // of the axes that they score
	Stamps   []string          `json:"stamps,omitempty"`
	Unlike   string            `json:"unlike,omitempty"` // how their test differs from the incumbent's
}

// A Mark is the length and SHA-256 of a journal at an ending.
type Mark struct {
	Bytes int64  `json:"bytes"`
	Hash  string `json:"hash"`
}

// A line has one of its fields set, apart from Tentative.
type line struct {
	Header *Header         `json:"header,omitempty"`
	Play   *Play           `json:"play,omitempty"`
	Scored *scored         `json:"scored,omitempty"`
	Label  *Label          `json:"label,omitempty"`
	Audit  *Label          `json:"audit,omitempty"`
	Biased string          `json:"biased,omitempty"` // the hash of a judge for which the run was held
	Void   bool            `json:"void,omitempty"`   // the looks above count for nothing
	Look   *Look           `json:"look,omitempty"`
	Passed []string        `json:"green,omitempty"` // setpoints
	Doubt  []Key           `json:"doubt,omitempty"`
	Redraw *redrawn        `json:"redraw,omitempty"`
	Policy *Policy         `json:"policy,omitempty"`
	Price  *priced         `json:"price,omitempty"`
	Spent  []spending      `json:"spent,omitempty"`
	End    verdict.Verdict `json:"end,omitempty"`

	ModelPrices *pricedByModel `json:"model_prices,omitempty"`

	// Tentative stands beside a Label or an Audit that may yet be Withdrawn.
	Tentative bool       `json:"tentative,omitempty"`
	Withdrawn *withdrawn `json:"withdrawn,omitempty"`
}

// A Policy is the on_failure under which a run goes on. The default, which holds the run, is not stored.
type Policy struct {
	OnFailure string `json:"on_failure"`
	// Late is set when it was chosen after failures had been seen.
	Late bool `json:"late,omitempty"`
}

// A redrawn holds the redraws of a cell that no stored play shows.
type redrawn struct {
	Key
	Redraws []Redraw `json:"redraws"`
}

// A priced is an arm's price, which has changed since the run began.
type priced struct {
	Arm string `json:"arm"`
	Price
}

// A pricedByModel is the same for an arm that has a price under each model's name.
type pricedByModel struct {
	Arm    string           `json:"arm"`
	Prices map[string]Price `json:"prices"`
}

// A spending is what an arm paid for plays that the journal does not keep.
type spending struct {
	Arm    string   `json:"arm"`
	OfUser bool     `json:"of_user,omitempty"` // it is the simulated user's, and has no arm
	Plays  int      `json:"plays,omitempty"`   // one if it is left out
	Calls  int      `json:"calls"`
	Tokens *float64 `json:"tokens,omitempty"`
	Cost   *float64 `json:"cost,omitempty"`
}

type scored struct {
	Key
	Scores []Score `json:"scores"`
}
