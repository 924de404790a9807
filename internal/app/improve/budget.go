package improve

import (
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/specs"
)

// ceremonyOf is what making an arm's piece took, as far as its transcript says.
func ceremonyOf(a specs.Arm) chat.Usage {
	var t ceremony.Transcript
	_ = disk.ReadJSON(ceremony.TranscriptOf(a.Piece.File.Path), 1, &t) // it may have none
	return t.Usage
}
