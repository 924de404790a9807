package results

// A Slice is one arm against the incumbent, on one axis, over the cases that have one value in a column.
// Its numbers are as a [Row] has them.
type Slice struct {
	Arm    string `json:"arm"`
	Column string `json:"column"`
	// Value is empty for the cases that have nothing in the column.
	Value  string   `json:"value"`
	Axis   string   `json:"axis"`
	Stamps []string `json:"stamps"`

	Units     int      `json:"units"`
	Incumbent *float64 `json:"incumbent"`
	Candidate *float64 `json:"candidate"`
	Scale     string   `json:"scale"`
	Estimate  *float64 `json:"estimate"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`

	Finding Finding `json:"finding"`
}

// A Finding says what a slice showed.
type Finding string

// A spec's by gives the first finding, and a gate's slices the others.
const (
	DecidesNothing Finding = "decides_nothing"
	ShownWorse     Finding = "shown_worse"
	NotShownWorse  Finding = "not_shown_worse"
	// InDoubt is for a slice that would be shown worse if its absent and redrawn cells went against the candidate.
	InDoubt Finding = "in_doubt"
	// TooSmall is for a slice that would not have been shown worse had the candidate lost outright in every unit.
	TooSmall Finding = "too_small"
)
