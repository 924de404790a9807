package labelling

import (
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/app/label"
)

// desks keeps the latest few open, since to open one may read every cell of its run.
// Hold the mutex for as long as one is in use.
type desks struct {
	sync.Mutex
	open []openDesk // the one that was used last comes first
}

type openDesk struct {
	dir string
	*label.SharedDesk
}

// of returns the desk of the run in a folder, as that run now is.
func (d *desks) of(dir string) (*label.SharedDesk, error) {
	const most = 3
	if i := slices.IndexFunc(d.open, func(o openDesk) bool { return o.dir == dir }); i >= 0 {
		found := d.open[i]
		d.open = slices.Delete(d.open, i, i+1)
		if !found.Outdated() {
			d.open = slices.Insert(d.open, 0, found)
			return found.SharedDesk, nil
		}
		_ = found.Close() // each answer was made durable as it was given
	}
	desk, err := label.OpenShared(dir)
	if err != nil {
		return nil, err
	}
	d.open = slices.Insert(d.open, 0, openDesk{dir, desk})
	if len(d.open) > most {
		_ = d.open[most].Close()
		d.open = slices.Delete(d.open, most, len(d.open))
	}
	return desk, nil
}
