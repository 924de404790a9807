package provider

import (
	"slices"

	"github.com/masterwork/masterwork/seal"
)

// IdentityHashes is the [Identity] of a model that has replied under these names, in a form that a record can keep.
// Two models that share a hash are the same, whatever their params.
func IdentityHashes(m *Model, served []string) (hashes []string) {
	for _, t := range Unlisted(m).Answering(served...) {
		if t.key != "" {
			hashes = append(hashes, seal.Hash(t.key))
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
