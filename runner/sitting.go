package runner

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
)

// A sitting is the time for which orders to workers stay good. Its file outlasts only
// a driver that is killed, whose successor then takes up what was in flight.

func (l *line) sittingFile() string { return filepath.Join(l.dir, ".sitting") }

func (l *line) sit() error {
	if l.opt.Carrier == nil || l.cast.Sitting != "" {
		return nil
	}
	if earlier, _ := os.ReadFile(l.sittingFile()); len(earlier) > 0 { // most runs have none
		l.cast.Sitting = string(earlier)
		return nil
	}
	l.cast.Sitting = strings.ToLower(rand.Text()[:12])
	return disk.Write(l.sittingFile(), []byte(l.cast.Sitting))
}

// rise ends the sitting. So does a red setpoint, under which the cells in flight may have played.
func (l *line) rise() {
	if !l.dry && (l.cast.Sitting != "" || len(l.Spec.Setpoints) > 0 && !l.green) {
		_ = os.Remove(l.sittingFile()) // there may be none
	}
}
