package distill

import (
	"os"
	"path/filepath"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/skill"
)

const (
	// PlainFailures is how many failures the finder is shown, unless the user says.
	PlainFailures = 5
	mostFailures  = 100
	daysToExpiry  = 90
)

// checkOptions refuses, before any call, what could not be written afterwards. It gives the skill's last day.
func checkOptions(opt Options, now time.Time) (expires time.Time, err error) {
	switch {
	case opt.Spec == "":
		return expires, fault.New("--spec is missing").Hint("name a spec that has improve.proposer")
	case opt.Out == "":
		return expires, fault.New("--output is missing").Hint("name a folder for drafts, as in: -o drafts")
	case opt.Failures < 1 || opt.Failures > mostFailures:
		return expires, fault.At("--failures", "cannot be %d", opt.Failures).Hint("give from 1 to %d", mostFailures)
	}
	if err := checkOut(opt.Out); err != nil {
		return expires, err
	}
	if opt.Name != "" && !isName(opt.Name) {
		return expires, fault.At("--skill-name", "a skill cannot be named %q", opt.Name).
			Hint("use up to 64 lower-case letters, digits and single hyphens, as in release-notes")
	}
	if opt.Name != "" && isTaken(opt.Out, opt.Name) {
		return expires, fault.At("--skill-name", "%s already has a %s", opt.Out, opt.Name).
			Hint("choose another name or folder, or delete that first")
	}
	if opt.Expires == "" {
		return now.UTC().AddDate(0, 0, daysToExpiry), nil
	}
	expires, err = time.Parse(time.DateOnly, opt.Expires)
	if err != nil || expires.AddDate(0, 0, 1).Before(now) {
		return expires, fault.At("--expires", "cannot be %q", opt.Expires).
			Hint("give a day that has not passed, as YYYY-MM-DD")
	}
	return expires, nil
}

func checkOut(out string) error {
	for dir, below := disk.Abs(out), ""; dir != below; dir, below = filepath.Dir(dir), dir {
		info, err := os.Stat(dir)
		if err != nil {
			continue
		}
		if !info.IsDir() {
			return fault.At("--output", "%s is a file, or has a file in its path", out).Hint("name a folder")
		}
		if disk.Exists(filepath.Join(dir, skill.MainFile)) {
			return fault.At("--output", "%s is inside a skill, so an arm could load the evidence", out).
				Hint("name a folder outside it")
		}
		trial, err := os.MkdirTemp(dir, ".masterwork-")
		if err != nil {
			return disk.Unwritable(out, err)
		}
		return os.Remove(trial)
	}
	return nil
}

func isName(name string) bool {
	_, err := skill.New(name, "any", nil, "")
	return err == nil
}

// isTaken reports whether a skill of this name, or its evidence, would be written over something.
func isTaken(out, name string) bool {
	_, noFolder := os.Lstat(filepath.Join(out, name))
	_, noEvidence := os.Lstat(filepath.Join(out, name+evidenceEnding))
	return noFolder == nil || noEvidence == nil
}
