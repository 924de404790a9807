// Package seal says what a thing was made from. It holds the one hash that
// masterwork uses, and the header that binds a piece to its making.
package seal

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"
)

// Hash is [Sum] in hex.
func Hash(parts ...string) string { return Sum(parts...).String() }

// A Digest is a hash in little room.
type Digest [sha256.Size]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// Short is its first 64 bits.
func (d Digest) Short() uint64 { return binary.BigEndian.Uint64(d[:]) }

// Sum is the SHA-256 of the parts. Each part is preceded by its length, so that
// no two lists hash alike.
func Sum(parts ...string) Digest {
	data := make([]byte, 0, 512) // on the stack, which is room enough for most
	for _, p := range parts {
		data = append(binary.BigEndian.AppendUint64(data, uint64(len(p))), p...)
	}
	return sha256.Sum256(data)
}

// Canonical spells JSON one way, with sorted keys and 1.0 as 1, so that a value
// hashes alike whichever language it was written in. Other text is left as it is.
func Canonical(data []byte) string {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	var value any
	if dec.Decode(&value) != nil {
		return string(data)
	}
	out, _ := json.Marshal(plainNumbers(value)) // what was decoded encodes
	return string(out)
}

func plainNumbers(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = plainNumbers(item)
		}
	case []any:
		for i, item := range v {
			v[i] = plainNumbers(item)
		}
	case json.Number:
		// Whole numbers stay as written, since a float would round the large ones.
		if f, err := strconv.ParseFloat(string(v), 64); err == nil && strings.ContainsAny(string(v), ".eE") {
			return f
		}
	}
	return value
}
