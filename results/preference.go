package results

// A Preference counts how one candidate's replies fared against the incumbent's, on an axis with prefer.
type Preference struct {
	Arm    string   `json:"arm"`
	Axis   string   `json:"axis"`
	Stamps []string `json:"stamps"`

	// A pair is a win if its two votes add up in the candidate's favour, and a tie if they cancel.
	Wins   int `json:"wins"`
	Ties   int `json:"ties"`
	Losses int `json:"losses"`
	// Identical counts the ties between equal replies, which took no vote.
	Identical int `json:"identical"`

	// OrderChanged counts the pairs whose two votes differ, out of the Voted pairs that have both.
	Voted        int `json:"voted"`
	OrderChanged int `json:"order_changed"`
	// LongerWon counts the pairs that the longer reply won, out of the Unequal ones: a winner, and two lengths.
	Unequal   int `json:"unequal"`
	LongerWon int `json:"longer_won"`
}
