package runner

import (
	"time"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A run carries the values that the stages make, from one stage to the next. Close it.
type run struct {
	command command
	opt     Options
	spec    string // its path, which outlasts the terms
	files   *store.Playing
	ledger  *ledger.Ledger
	host    *play.Host
	check   *admit.Check

	// The stages make these in turn. Each is nil until its stage.
	terms  *admit.Terms
	board  *board.Board
	audits []results.Audit
	record *results.Record

	playing playing

	// Each of these belongs to one command.
	forecast *Forecast
	show     func(Tried)
	verifier *verifier
}

// playing is what lasts from one look to the next.
type playing struct {
	// look is the one whose cells are due, or 0 if no more are.
	look            int
	toPlay, toScore []int
	setpointsPassed bool
	players         []cell.Player // nil until the arms are open
	purse           *budget.Purse
	reuser          *play.Reuser
	// needsCalls is false when every cell to play is a stored one.
	needsCalls bool
	labelling  play.Labelling
}

// A home is where a run's cells were played. A rescored run has that of the run which it copies.
type home struct {
	// dir keeps what the arms changed in their workdirs. It is empty for a try, which stores nothing.
	dir    string
	ledger *ledger.Ledger
}

// newRun takes over files.
func newRun(c command, request admit.Request, files *store.Playing, h home, opt Options) *run {
	opt = opt.withDefaults()
	for _, note := range request.Plan().Notes {
		opt.Note(note)
	}
	r := &run{command: c, opt: opt, spec: request.Plan().Spec.Path, files: files, ledger: h.ledger}
	r.check = admit.NewCheck(request, files.Dir, files.Journal, h.ledger, opt.Note)
	r.terms = r.check.Terms()
	r.playing.labelling = play.Labelling{Relabel: opt.Relabel, Progress: opt.Labelling}

	carrier := opt.Carrier
	if c&admitting == 0 {
		carrier = nil
	}
	r.host = play.NewHost(r.terms.Plan, h.dir, carrier, opt.Note)
	return r
}

func (r *run) close() {
	r.release()
	r.files.Close()
}

// release stops the servers, and lets go of all but the run's files, its record and its spec's path.
// The collector then need not walk a large grid while those files are written.
func (r *run) release() {
	if r.host != nil {
		r.host.Close()
	}
	*r = run{spec: r.spec, files: r.files, record: r.record}
}

func (r *run) grid() play.Grid {
	return play.Grid{
		Terms: r.terms, Board: r.board, Run: r.files, Host: r.host,
		Purse: r.playing.purse, Reuser: r.playing.reuser,
	}
}

// evidence gathers all that package decide may know of the run as it now stands.
func (r *run) evidence() *decide.Evidence {
	journal, p := r.files.Journal, r.terms.Plan
	e := &decide.Evidence{
		Terms:        r.terms,
		Board:        r.board,
		Header:       journal.Header,
		Setpoints:    journal.Setpoints,
		Account:      budget.Of(p, journal),
		Prices:       journal.Prices.ByArm(),
		ModelPrices:  journal.Prices.ByModel(),
		Failures:     journal.Failures,
		Redraws:      journal.Redraws.ByArm(),
		JudgeIsAnArm: r.playing.labelling.Likeness != "",
		AuditLabels:  journal.Audit,
		Audits:       r.audits,
		Endings:      r.ledger.Ends,
		Folder:       text.Path(r.terms.Dir),
		Now:          time.Now().UTC().Truncate(time.Millisecond),
	}
	e.Attempts, e.EarlierAttempts = r.ledger.Spent(r.terms.LockID(), journal.ID())
	if r.terms.SpendsAttempts() {
		e.Revised = admit.Revised(r.ledger, journal.ID())
	}
	if p.Judge != nil {
		e.Judging = journal.Judging(p.Judge.Hash)
	}
	return e
}

// outlook works out what the cells that remain would take.
func (r *run) outlook() budget.Forecast {
	f := r.terms.Forecast(r.board, r.files.Journal, r.ledger, r.playing.labelling.Relabel)
	f.Stored = r.stored(r.board)
	return f
}

// stored says which of the cells and labels that a board lacks will be reused.
func (r *run) stored(b *board.Board) budget.Stored {
	return r.playing.reuser.Foresee(r.terms, b, r.playing.labelling.Relabel)
}
