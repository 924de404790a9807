package runlist

import "github.com/masterwork/masterwork/internal/app/view/web"

func Add(*web.Site) {}
