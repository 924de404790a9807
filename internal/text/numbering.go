package text

import "hash/maphash"

// A Numbering numbers texts from 1, in the order in which they are added. Unlike a map of
// strings it holds no pointer to them, so the collector need not visit a million of them.
type Numbering struct {
	slots map[uint64]int32 // by hash, or the next free one after it
	bytes []byte
	ends  []int
}

var numberingSeed = maphash.MakeSeed()

func (n *Numbering) find(s string) (number int32, slot uint64) {
	for slot = maphash.String(numberingSeed, s); ; slot++ {
		number = n.slots[slot]
		if number == 0 || string(n.Bytes(number)) == s {
			return number, slot
		}
	}
}

// Of is the number of a text, or 0 if it has none.
func (n *Numbering) Of(s string) int32 {
	number, _ := n.find(s)
	return number
}

// Add is the number of a text, which it is given if it is new.
func (n *Numbering) Add(s string) int32 {
	number, slot := n.find(s)
	if number != 0 {
		return number
	} else if n.slots == nil {
		n.slots, n.ends = map[uint64]int32{}, []int{0}
	}
	number, n.bytes = int32(len(n.ends)), append(n.bytes, s...)
	n.slots[slot], n.ends = number, append(n.ends, len(n.bytes))
	return number
}

// Bytes is the text that has a number. It must not be changed.
func (n *Numbering) Bytes(number int32) []byte { return n.bytes[n.ends[number-1]:n.ends[number]] }
