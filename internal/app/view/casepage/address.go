package casepage

import (
	"cmp"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
)

// A caseKey names a case within a run.
type caseKey struct{ sceneName, id string }

func keyOf(r *web.Request) caseKey { return caseKey{nameIn(r, "scene"), nameIn(r, "case")} }

// nameIn does not trim a parameter, since a name may have a space at either end.
func nameIn(r *web.Request, param string) string { return r.URL.Query().Get(param) }

// withKeyOf names the case in the run of the second side, which may have it under another id.
func withKeyOf(r *web.Request) caseKey {
	own := keyOf(r)
	return caseKey{cmp.Or(nameIn(r, "with_scene"), own.sceneName), cmp.Or(nameIn(r, "with_case"), own.id)}
}

// An address makes the links to one case of one run.
type address struct {
	request *web.Request
	run     *catalog.Run
	caseKey
}

// link takes more parameters, as names and values in turn.
func (a address) link(params ...any) string { return a.under("/case", params) }

func (a address) under(path string, params []any) string {
	return a.request.Link(a.run.Address()+path, append([]any{"scene", a.sceneName, "case", a.id}, params...)...)
}

// A cellAddress makes the links to one cell.
type cellAddress struct {
	address
	arm  string
	seed int
}

// textLink leads to the cell as plain text, or with a "step" or a "file" to that alone.
func (a cellAddress) textLink(part ...any) string {
	return a.under("/case/text", append([]any{"arm", a.arm, "seed", a.seed}, part...))
}
