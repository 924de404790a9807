package play

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// batchFile, in a run's folder, names a batch of orders and where they went.
// It stands for as long as a cell may have ended on a worker unheard. Such a
// cell must be collected, and not drawn again.
const batchFile = ".sitting"

// workers are the other machines that play a host's cells.
type workers struct {
	carrier cell.Carrier
	// batch is in the id of every order. A driver that finds the file takes over its batch.
	batch string
	// stranded is set once the carrier has failed while orders were out.
	stranded atomic.Bool
}

func (h *Host) batchPath() string { return filepath.Join(h.runDir, batchFile) }

// keepingOrders calls play, and keeps the batch's file for as long as any order may be left to collect.
func (h *Host) keepingOrders(play func() error) error {
	inherited, err := h.openBatch()
	if err != nil {
		return err
	}
	err = play()
	if h.workers == nil || h.workers.stranded.Load() {
		return err
	}
	// A pass that stops short withdraws its own orders, but may not have reached an earlier driver's.
	earlierMayRemain := err != nil && inherited
	// A delivery that was refused must not come again.
	_, refused := errors.AsType[*verdict.Hold](err)
	if refused || !earlierMayRemain {
		h.forgetOrders()
	}
	return err
}

// openBatch reports whether it took over an earlier driver's batch.
func (h *Host) openBatch() (inherited bool, err error) {
	earlier, _ := os.ReadFile(h.batchPath()) // most runs have none
	batch, place, inherited := strings.Cut(string(earlier), " ")
	w := h.workers
	switch {
	case inherited && (w == nil || w.carrier.Place() != place):
		return true, fault.At(text.Path(h.runDir), "left cells with the workers of %s", place).
			Hint("collect them with masterwork-temporal run, at that place; or, if no cell was played there, delete %s",
				text.Path(h.batchPath()))
	case inherited:
		w.batch = batch
		return true, nil
	case w == nil:
		return false, nil
	}
	w.batch = strings.ToLower(rand.Text()[:12])
	return false, disk.Write(h.batchPath(), []byte(w.batch+" "+w.carrier.Place()))
}

// forgetOrders makes the next pass order every cell anew.
func (h *Host) forgetOrders() {
	_ = os.Remove(h.batchPath()) // there may be none
}
