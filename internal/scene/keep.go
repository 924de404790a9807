package scene

import (
	"slices"

	"github.com/masterwork/masterwork/internal/text"
)

// Keep leaves a scene that is being loaded with only the cases that pass a test.
func Keep(s *Scene, test func(*Case) bool) {
	s.Cases = slices.DeleteFunc(s.Cases, func(c *Case) bool { return !test(c) })
	s.ids = text.Numbering{}
	for _, c := range s.Cases {
		s.ids.Add(c.ID)
	}
	s.Hashes.Cases = HashOfCases(s.Cases)
}
