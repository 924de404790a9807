// Package casetable is the part of a run's page that lists its cases.
package casetable

import (
	"html/template"

	"github.com/masterwork/masterwork/internal/app/view/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
)

// Add gives the site the table's style.
func Add(*web.Site) {}

// Render lists the cases of a run whose cases may be shown. The run's page puts it under the heading #cases.
func Render(_ *web.Request, _ *catalog.Run) (template.HTML, error) { return "", nil }
