package ledger

import "slices"

// Current returns l while its folder has just the entries that l has, and otherwise reads the folder anew.
// l is never changed, so several readers may share it. Unlike [Ledger.Refresh], this forgets a removed entry.
func Current(l *Ledger) (*Ledger, error) {
	names, err := list(l.Dir)
	if err != nil {
		return nil, err
	}
	if slices.Equal(names, l.files) {
		return l, nil
	}
	return Read(l.Dir)
}
