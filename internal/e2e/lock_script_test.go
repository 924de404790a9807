package e2e

import (
	"encoding/json"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/seal"
)

func init() { scriptCommands["relock"] = cmdRelock }

// relock LOCK OLD NEW edits a lock, and gives it the id and the sum that then fit it.
func cmdRelock(ts *testscript.TestScript, _ bool, args []string) {
	lock, err := gates.ReadLock(ts.MkAbs(args[0]))
	ts.Check(err)
	cmdReplace(ts, false, args)
	edited := ts.ReadFile(args[0])
	var fields map[string]json.RawMessage
	ts.Check(json.Unmarshal([]byte(edited), &fields))
	frozen := strings.Trim(string(fields["frozen"]), `"`)
	for _, name := range []string{"id", "frozen", "sum"} {
		delete(fields, name)
	}
	terms, err := json.Marshal(fields)
	ts.Check(err)
	id := seal.Hash(seal.Canonical(terms))
	write(ts, args[0], strings.NewReplacer(lock.ID, id, lock.Sum, seal.Hash(id, frozen)).Replace(edited))
}
