// Package seal says what a thing was made from. It holds the one hash that
// masterwork uses, and the header that binds a piece to its making.
package seal

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"io"
	"strconv"
	"strings"
)

// Hash is the SHA-256 of the parts, in hex. Each part is preceded by its
// length, so that no two lists hash alike.
func Hash(parts ...string) string {
	h := sha256.New()
	var size [8]byte
	for _, p := range parts {
		binary.BigEndian.PutUint64(size[:], uint64(len(p)))
		h.Write(size[:])
		_, _ = io.WriteString(h, p) // a hash never fails to write
	}
	return hex.EncodeToString(h.Sum(nil))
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
