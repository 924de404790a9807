package store

import (
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/results"
)

// Reprice has an arm's plays read at these rates from now on. It adds nothing if they are so already, or are none.
func Reprice(journal *results.Journal, arm string, rates chat.Rates) error {
	switch {
	case !rates.Set() || rates.Same(chat.RatesIn(journal.Prices.ByArm(), journal.Prices.ByModel(), arm)):
		return nil
	case rates.Flat != nil:
		return journal.Add(results.PriceEntry(arm, *rates.Flat))
	}
	return journal.Add(results.ModelPricesEntry(arm, rates.ByName))
}
