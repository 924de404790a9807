package runner

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// The stages that help a person to find a run again: by its note, by its commit, or as the latest.

// takeNote puts a new note in place of the one that the run had. A refusal does not quote it, as it may hold a key.
func takeNote(_ context.Context, r *run) error {
	note := text.Squeeze(r.opt.RunNote)
	switch length := utf8.RuneCountInString(note); {
	case length > limit.Note:
		return fault.At("--note", "has %d characters, and may have %d", length, limit.Note).
			Hint("shorten it; the spec's purpose has room for more")
	case !utf8.ValidString(note) || strings.ContainsFunc(note, text.Obeyed):
		return fault.At("--note", "contains a control character, or bytes that are not UTF-8").Hint("give plain text")
	case redact.Secret(note) || r.terms.Plan.Keys().FromReply(note) != note:
		return fault.At("--note", "seems to contain a key or a password").
			Hint("leave that out, since the note goes into the ledger, which is committed")
	}
	r.files.Tag.Note = cmp.Or(note, r.files.Tag.Note)
	return nil
}

// takeCommit comes before any setpoint, ceremony or arm could write to the workshop.
func takeCommit(ctx context.Context, r *run) error {
	r.files.Tag.Commit = git.Head(ctx, r.terms.Plan.Workshop)
	return compareWithCommit(ctx, r)
}

// compareWithCommit marks the run as dirty if the cells to come are not played on the files of its commit.
func compareWithCommit(ctx context.Context, r *run) error {
	tag, p := &r.files.Tag, r.terms.Plan
	if tag.Commit == "" || tag.Dirty {
		return nil
	}
	revision := git.Revision{Root: p.Workshop, Commit: tag.Commit}
	dirty := revision.Dirty(ctx, func(path string, tracked bool) bool {
		return !isOwnFile(p, path) && (tracked || !disk.IsOutput(path))
	})
	if ctx.Err() != nil {
		return ctx.Err() // git was stopped, and has shown nothing
	}
	tag.Dirty = dirty
	return nil
}

// isOwnFile reports whether a path lies in a folder that masterwork itself fills.
func isOwnFile(p *plan.Plan, path string) bool {
	holds := func(folder, path string) bool { return filepath.IsLocal(disk.Rel(folder, path)) }
	for _, name := range []string{workshop.Ledger, workshop.Runs, workshop.Served} {
		if holds(filepath.Join(p.Workshop, name), path) {
			return true
		}
	}
	// --runs-dir may name the workshop itself, or a folder above it.
	return holds(p.Runs, path) && !holds(p.Runs, p.Workshop)
}

// warnOfUnkeptNote speaks up when a verdict is repeated, since its record is not written anew.
func warnOfUnkeptNote(r *run) {
	given, kept := text.Squeeze(r.opt.RunNote), r.record.Note
	if given == "" || given == kept {
		return
	}
	has := "no note"
	if kept != "" {
		has = fmt.Sprintf("the note %q", kept)
	}
	r.opt.Note(fmt.Sprintf("warning: --note is not kept: %s already has its verdict, with %s", r.record.Run, has))
}

func keepTag(_ context.Context, r *run) error { return r.files.KeepTag() }

func markLatest(_ context.Context, r *run) error {
	r.markLatest(r.files.Dir)
	return nil
}

func (r *run) markLatest(dir string) { store.MarkLatest(r.files.Workshop, dir, r.spec) }
