//go:build !linux

package sandbox

import (
	"context"
	"runtime"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
)

// Usable says why this machine cannot make a sandbox.
func Usable() error {
	return fault.New("a sandbox needs bubblewrap, which runs on Linux and not on %s", runtime.GOOS).
		Hint("run masterwork on Linux, or in WSL 2; or %s", useContainer)
}

// Run never starts the program.
func (*Box) Run(_ context.Context, call Call) (stdout, stderr string, err error) {
	return "", "", proc.CannotRun(call.Argv[0], Failure{fault.FirstLine(Usable())})
}
