package harness

import (
	"cmp"
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// Checkers are the programs of a harness's lint and done_check. The zero value has none.
type Checkers struct {
	lint, done *checker // each nil if its part is off
	linted     *specs.Lint
	tries      int // those of done_check
}

func loadCheckers(spec specs.Harness) (c Checkers, err error) {
	c.linted = spec.Lint
	if spec.Lint != nil {
		c.lint, err = loadChecker(lintPart, spec.Lint.Checker)
	}
	if spec.DoneCheck != nil && err == nil {
		c.tries = spec.DoneCheck.Tries
		c.done, err = loadChecker(doneCheckPart, spec.DoneCheck.Checker)
	}
	return c, err
}

func (c *Checkers) all() (all []*checker) {
	for _, one := range []*checker{c.lint, c.done} {
		if one != nil {
			all = append(all, one)
		}
	}
	return all
}

func (c *Checkers) identity() (identity []string) {
	for _, one := range c.all() {
		identity = append(identity, one.part, one.program.Hash)
		identity = append(identity, sandbox.Identity(one.settings)...)
	}
	return identity
}

// Programs has each by the name of its part.
func (c *Checkers) Programs() map[string]*proc.Program {
	programs := map[string]*proc.Program{}
	for _, one := range c.all() {
		programs[one.part] = one.program
	}
	return programs
}

// Confine refuses a program that has a file of the test, and gives each its own sandbox, or else usual.
// That may be nil. It must come before the harness is used.
func (c *Checkers) Confine(usual *specs.Sandbox, hidden sandbox.Hidden) error {
	isSecret := hidden.Secrets()
	for _, one := range c.all() {
		for _, path := range append(one.program.Paths(), proc.FilesInLines(one.program)...) {
			if isSecret(path) {
				return fault.At(one.place, "names %s, which is part of the test or of its records", text.Path(path)).
					Hint("the arm must not see that, so give %s a program and files of its own", one.part)
			}
		}
		if settings := cmp.Or(one.settings, usual); settings != nil {
			one.box = sandbox.New(sandbox.Policy{
				Program: one.program, Hidden: hidden,
				Read: settings.Read, PassEnv: settings.PassEnv, Network: settings.Network,
			})
		}
	}
	return nil
}

// Unconfined reports whether there is a program that can read all that its user can.
func (c *Checkers) Unconfined() bool {
	return slices.ContainsFunc(c.all(), func(one *checker) bool { return one.box == nil })
}

// WithholdToken keeps the variable that holds serve's token from the programs, whatever its name is.
func (c *Checkers) WithholdToken(variable string) {
	for _, one := range c.all() {
		one.tokenEnv = variable
	}
}

// Ready says which program this machine cannot run. workdirs has each scene's, or "" for a scene without one.
func (c *Checkers) Ready(workdirs []string) error {
	for _, one := range c.all() {
		if err := one.ready(workdirs); err != nil {
			return err
		}
	}
	return nil
}

func (c *Checkers) open(ctx context.Context, keys provider.Keys) error {
	for _, one := range c.all() {
		one.keys = keys
	}
	if c.lint == nil {
		return nil
	}
	return tryLinter(ctx, c.lint)
}

func (c *Checkers) unchanged() error {
	for _, one := range c.all() {
		if edited := one.program.Unchanged(); edited != nil {
			return edited
		}
	}
	return nil
}

// Acts reports whether any part may change a request or a reply. A done_check without tries only counts.
func (h *Harness) Acts() bool {
	parts := h.Harness
	if h.Checkers.tries == 0 {
		parts.DoneCheck = nil
	}
	return parts != specs.Harness{} || h.skills != nil
}
