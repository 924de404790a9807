package budget

import "slices"

// Without is the account less some payers, such as arms that were never asked to play.
func Without(a *Account, payers []Payer) *Account {
	isLeftOut := func(e entry) bool { return slices.Contains(payers, e.payer) }
	return &Account{entries: slices.DeleteFunc(slices.Clone(a.entries), isLeftOut)}
}
