package results

// An Audit sets the judge's labels beside people's, for one candidate and the incumbent on one axis.
type Audit struct {
	Arm  string `json:"arm"`
	Axis string `json:"axis"`
	// Units were labelled by people. The judge gave the same label as they did on Agreed of those Labels.
	Units  int `json:"units"`
	Labels int `json:"labels"`
	Agreed int `json:"agreed"`

	// Bias is how much more the judge favours the candidate than people do, in the axis's units.
	// Low and High are its interval.
	Bias float64 `json:"bias"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// FavoursCandidate is set when the interval lies above 0.
	FavoursCandidate bool `json:"favours_candidate"`
}
