package scene

import (
	"encoding/json"
	"fmt"

	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/seal"
)

// Reach lists all of a case and its scene that can reach an arm, exactly as it does. The checks are no part of it.
// Unlike the hashes that tell seen cases, it takes no two spellings for one.
func (s *Scene) Reach(c *Case) ([]string, error) {
	// The column itself has all of the earlier turns, with their calls.
	history := ""
	if s.History != "" {
		history, _ = c.Row.Text(s.History)
	}
	setting, err := s.Setting.reach(c)
	// The scene's name and the case's id set the sampling seed, and a program is told both.
	parts := []string{s.Name, c.ID, c.Input, history, fmt.Sprint(s.Images != "", len(s.Kept) > 0)}
	return append(parts, seal.Hash(imagefile.Names(c.Images)...), seal.Hash(setting...)), err
}

// wholeRow is what a world and a setup are given of a case.
func wholeRow(c *Case) (string, error) {
	row, err := json.Marshal(c.Row.All())
	return string(row), err
}
