package ledger

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
)

// Inputs is a sorted set of fingerprints. It shows which cases were played,
// and nothing of what they said.
type Inputs []uint64

// Union returns the set with more fingerprints in it.
func (in Inputs) Union(more []uint64) Inputs {
	all := slices.Concat([]uint64(in), more)
	slices.Sort(all)
	return slices.Compact(all)
}

// HasAny reports whether one of the fingerprints is in the set.
func (in Inputs) HasAny(prints []uint64) bool {
	return slices.ContainsFunc(prints, func(p uint64) bool {
		_, found := slices.BinarySearch(in, p)
		return found
	})
}

// MarshalText spells the set as base64, eight bytes to a fingerprint.
func (in Inputs) MarshalText() ([]byte, error) {
	raw := make([]byte, 0, 8*len(in))
	for _, p := range in {
		raw = binary.BigEndian.AppendUint64(raw, p)
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

// UnmarshalText reads what MarshalText wrote.
func (in *Inputs) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%8 != 0 {
		return errors.New("its inputs are damaged")
	}
	*in = nil
	for p := range slices.Chunk(raw, 8) {
		*in = append(*in, binary.BigEndian.Uint64(p))
	}
	*in = in.Union(nil) // a search would miss one that is out of order
	return nil
}
