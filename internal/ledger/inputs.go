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

// Has reports whether a fingerprint is in the set.
func (in Inputs) Has(fingerprint uint64) bool {
	_, found := slices.BinarySearch(in, fingerprint)
	return found
}

// HasAny reports whether one of the fingerprints is in the set.
func (in Inputs) HasAny(prints []uint64) bool { return slices.ContainsFunc(prints, in.Has) }

// MarshalText spells the set as [Units] are spelt.
func (in Inputs) MarshalText() ([]byte, error) { return Units(in).MarshalText() }

// UnmarshalText reads what MarshalText wrote.
func (in *Inputs) UnmarshalText(text []byte) error {
	var prints Units
	err := prints.UnmarshalText(text)
	*in = Inputs{}.Union(prints) // a search would miss one that is out of order
	return err
}

// Units is a list of a grid's units, in the order of play.
type Units []uint64

// String is the list in base64, eight bytes to a unit.
func (u Units) String() string {
	raw := make([]byte, 0, 8*len(u))
	for _, unit := range u {
		raw = binary.BigEndian.AppendUint64(raw, unit)
	}
	return base64.StdEncoding.EncodeToString(raw)
}

// MarshalText is [Units.String].
func (u Units) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (u *Units) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%8 != 0 {
		return errors.New("its inputs are damaged")
	}
	*u = nil
	for unit := range slices.Chunk(raw, 8) {
		*u = append(*u, binary.BigEndian.Uint64(unit))
	}
	return nil
}
