package runner

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A sitting is the time for which orders to workers stay good. Its file stands for as
// long as a cell may have ended on a worker unheard, which must be collected and not drawn again.

func (l *line) sittingFile() string { return filepath.Join(l.dir, ".sitting") }

// sit reports whether it takes up an earlier driver's sitting.
func (l *line) sit() (inherited bool, err error) {
	earlier, _ := os.ReadFile(l.sittingFile()) // most runs have none
	id, place, inherited := strings.Cut(string(earlier), " ")
	if inherited && (l.opt.Carrier == nil || l.opt.Carrier.Place() != place) {
		return true, fault.At(text.Path(l.dir), "left cells with the workers of %s", place).
			Hint("collect them with masterwork-temporal run, at that place; or, if none was played there, delete %s", text.Path(l.sittingFile()))
	}
	if l.cast.Sitting = id; inherited || l.opt.Carrier == nil {
		return inherited, nil
	}
	l.cast.Sitting = strings.ToLower(rand.Text()[:12])
	return false, disk.Write(l.sittingFile(), []byte(l.cast.Sitting+" "+l.opt.Carrier.Place()))
}

// sitting plays within one. A pass that stops short withdraws its own orders, but may not have reached an earlier driver's.
func (l *line) sitting(pass func() error) error {
	inherited, err := l.sit()
	if err != nil {
		return err
	}
	err = pass()
	_, refused := errors.AsType[*verdict.Hold](err) // a delivery, which must not come again
	if l.opt.Carrier != nil && !l.cast.Stranded.Load() && (err == nil || !inherited || refused) {
		l.rise()
	}
	return err
}

func (l *line) rise() { _ = os.Remove(l.sittingFile()) } // there may be none
