package runpage

import "github.com/masterwork/masterwork/internal/app/view/catalog"

type difference struct{}

func differences(*catalog.Run) []difference { return nil }
