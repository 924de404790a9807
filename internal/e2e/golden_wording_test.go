package e2e

import "strings"

// reworded pairs the release's words with today's, for each message that was put more plainly.
// It is applied to both sides, since a stored verdict keeps the words that it had.
var reworded = strings.NewReplacer(
	"Never add to this run or pool it. No size reliably settles a truth that sits at the threshold",
	"Do not add to this run or combine it with another. A true gain right at the threshold may never settle",

	"or mend the rule",
	"or fix the rule",

	"or mend the arm",
	"or fix the arm",

	"mend what it checks",
	"fix what it checks",

	"if the failures may pass, as a hung request does,",
	"if the failures may be temporary, such as a hung request,",

	"not measured: input alone, at four bytes a token, as ",
	"a guess that counts only the input, since ",

	"it is the incumbent in all but name",
	"it is the same as the incumbent",
)
