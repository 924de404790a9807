// Package answer finds the answer in a reply: a number, the letter of a choice, or a JSON value.
//
// It never guesses. Where a reply could mean two things, it reports no answer.
package answer
