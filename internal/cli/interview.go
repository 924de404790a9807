package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/term"

	"github.com/masterwork/masterwork/internal/app/label"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

// An interview asks a person for labels. The latest answer is saved only with
// the next, or at the end, so that a slip of the finger can be taken back.
type interview struct {
	*terminal
	desk  *label.Desk
	lines <-chan string

	pending       *label.Slip
	label, reason string
}

func askForLabels(ctx context.Context, t *terminal, d *label.Desk, in io.Reader) error {
	slips := d.ToAsk()
	if len(slips) == 0 {
		return nil
	}
	if refused := d.Allow(slips[0], slips[0].Label+"?"); refused != nil {
		return refused
	}
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	v := &interview{terminal: t, desk: d, lines: lines}
	for at := 0; at < len(slips); {
		step, err := v.ask(ctx, slips, at)
		if err != nil || step == 0 {
			t.printf("\n")
			return errors.Join(err, v.save())
		}
		if step < 0 {
			at = slices.Index(slips, v.pending)
			v.pending = nil
		} else {
			at += step
		}
	}
	return v.save()
}

func (v *interview) save() error {
	slip := v.pending
	if slip == nil {
		return nil
	}
	v.pending = nil
	return v.desk.Save(slip, v.label, v.reason)
}

// ask returns where to go: 1 is on, -1 is back, and 0 is out.
func (v *interview) ask(ctx context.Context, slips []*label.Slip, at int) (step int, err error) {
	slip := slips[at]
	if err := v.screen(slip, at, len(slips)); err != nil {
		return 0, err
	}
	for {
		v.printf("> ")
		var line string
		open := false
		select {
		case line, open = <-v.lines:
		case <-ctx.Done():
		}
		word, reason, _ := strings.Cut(line, ":")
		if _, whole := slip.Rubric.Find(line); whole {
			word, reason = line, ""
		}
		word = strings.TrimSpace(word)
		_, exact := slip.Rubric.Find(word)
		is := func(command string) bool {
			return !exact && (word == command || word == short(slip.Rubric, command))
		}
		switch {
		case !open || is("quit"):
			return 0, nil
		case is("skip"):
			return 1, nil
		case is("back") && v.pending != nil:
			return -1, nil
		case is("back"):
			v.printf("Only the latest answer can be taken back.\n")
		case choose(slip.Rubric, word) == "":
			v.printf("Type one of: %s.\n", choices(slip.Rubric))
		default:
			err = v.save()
			v.pending = slip
			v.label = choose(slip.Rubric, word)
			v.reason = strings.TrimSpace(reason)
			return 1, err
		}
	}
}

// short is a command's first letter, unless a label begins with that.
func short(r *scene.Rubric, command string) string {
	for _, name := range r.Names() {
		if strings.HasPrefix(strings.ToLower(name), command[:1]) {
			return command
		}
	}
	return command[:1]
}

// numbered is false where the labels are numbers themselves.
func numbered(r *scene.Rubric) bool {
	for _, name := range r.Names() {
		if _, err := strconv.ParseFloat(name, 64); err == nil {
			return false
		}
	}
	return true
}

func choices(r *scene.Rubric) string {
	if r.Pairwise {
		return "[1] reply 1   [2] reply 2   [t]ie"
	}
	names := r.Names()
	if !numbered(r) {
		return strings.Join(names, "   ")
	}
	for i := range names {
		names[i] = fmt.Sprintf("[%d] %s", i+1, names[i])
	}
	return strings.Join(names, "   ")
}

// choose takes a label, its number, or a beginning that only it has.
func choose(r *scene.Rubric, word string) string {
	if r.Pairwise && slices.Contains([]string{"t", "ti"}, strings.ToLower(word)) {
		return scene.Tie
	}
	if label, ok := r.Find(word); ok || !numbered(r) {
		return label.Name
	}
	if n, err := strconv.Atoi(word); err == nil && n >= 1 && n <= len(r.Labels) {
		return r.Labels[n-1].Name
	}
	begun := slices.DeleteFunc(r.Names(), func(name string) bool {
		return !strings.HasPrefix(strings.ToLower(name), strings.ToLower(word))
	})
	if len(begun) != 1 {
		return ""
	}
	return begun[0]
}

// screen puts the question last, where it stays in view under a long text.
func (v *interview) screen(slip *label.Slip, at, of int) error {
	fields, err := v.desk.Show(slip)
	if err != nil {
		return err
	}
	width, bold := 80, func(s string) { v.printf("%s\n", s) }
	if out, ok := v.stdout.(*os.File); ok && isTerminal(out) {
		if columns, _, err := term.GetSize(int(out.Fd())); err == nil && columns >= 20 {
			width = min(columns, 100)
		}
		bold = func(s string) { v.raw([]byte("\x1b[1m" + text.Inert(s) + "\x1b[0m\n")) }
		v.raw([]byte("\x1b[H\x1b[2J"))
	}
	wrap := func(s string, indent int) string { return wordwrap.WrapString(s, uint(width-indent-1)) }
	for _, f := range fields {
		bold(f.Name)
		v.labelled("  ", wrap(cmp.Or(strings.TrimSpace(f.Text), "(empty)"), 2))
		v.printf("\n")
	}
	status := fmt.Sprintf("── %d of %d ", at+1, of)
	if v.pending != nil {
		status += "── last: " + text.Head(v.label, 20) + " "
	}
	v.printf("%s%s\n", status, strings.Repeat("─", max(0, width-1-text.Width(status))))
	help := `Answer, then Enter. Add ": why" if you like.`
	for _, command := range []string{"skip", "back", "quit"} {
		key := short(slip.Rubric, command)
		help += "   [" + key + "]" + command[len(key):]
	}
	bold(wrap(slip.Rubric.Question, 0))
	v.printf("\n  %s\n\n%s\n", choices(slip.Rubric), wrap(help, 0))
	return nil
}
