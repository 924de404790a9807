package main

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A viewedPage is an address of the viewer, with a pattern that shows that it did its work.
type viewedPage struct{ name, path, has string }

func (w *viewedWorkshop) pages(read string, lastCase int) []viewedPage {
	large := "/runs/" + w.large
	last := fmt.Sprintf(question, lastCase, lastCase%97)
	search := "?text=" + url.QueryEscape(last) + "&"
	const aCase = `/case\?`
	return []viewedPage{
		{"runs", "/", w.labelled},
		{"runs, searched", "/?q=" + w.large, "ACCEPTED"},
		{"a small run", "/runs/" + w.small + "?" + read, aCase},
		{"the large run", large + "?" + read, aCase},
		{"  its last page", large + "?page=1000000&" + read, aCase},
		{"  its cases, searched", large + search + read, regexp.QuoteMeta(last) + "</a>"},
		{"  one of its cases", fmt.Sprintf("%s/case?scene=sums&case=c%d&%s", large, lastCase, read), ">Expected"},
		{"  a case that all runs have", large + "/case?scene=sums&case=c7&" + read, "(?s)>Expected.*" + w.small},
		{"two runs: the large one's arms", twoRuns(w.large, "incumbent", w.large) + read, aCase},
		{"  the large and a small one", twoRuns(w.large, "candidate", w.small) + read, aCase},
		{"gates", "/gates", w.labelled},
		{"labelling", "/runs/" + w.labelled + "/label", "Is it polite"},
		{"500 turns of 5 MB", "/runs/" + w.long + "/case?scene=job&case=", "Done, by the"},
	}
}

func twoRuns(a, arm, b string) string {
	return fmt.Sprintf("/compare?a=%s&a_arm=%s&b=%s&b_arm=candidate&", a, arm, b)
}

func viewRow(ctx context.Context, b *bench) error {
	cells := b.size(200_000)
	fmt.Printf("\nview: %d runs, one of them of %d cells\n", b.ledgerRuns(), cells)
	f, err := b.newFolder()
	if err != nil {
		return err
	}
	defer f.remove()
	w, err := b.fillWorkshop(ctx, f)
	if err != nil {
		return err
	}
	own, err := f.readLock("gate.cue")
	if err != nil {
		return err
	}
	pages := w.pages("read="+own.id[:12], cells/2-1)

	slowest := 0.0
	for _, p := range pages {
		var times []float64
		for range b.repeats {
			u, err := b.visit(ctx, f, p)
			if err != nil {
				return err
			}
			times = append(times, u.wall)
		}
		slowest = max(slowest, showMedian(p.name, times, "s"))
	}
	show("the slowest, in a new viewer", slowest, "s", "under 1", slowest < 1)
	all, err := b.visit(ctx, f, slices.Repeat(pages, b.repeats)...)
	if err != nil {
		return err
	}
	show("the slowest, in one viewer", all.wall, "s", "under 1", all.wall < 1)
	showPeak(all, 500)
	return nil
}

// visit starts a viewer, and asks it for some pages in turn. It returns the longest time, and the viewer's memory.
func (b *bench) visit(ctx context.Context, f folder, pages ...viewedPage) (u usage, err error) {
	cmd := exec.CommandContext(ctx, b.masterwork, "view", "--no-open")
	cmd.Dir, cmd.Stderr = string(f), os.Stderr
	address, err := startListening(cmd, "viewing at ")
	if err != nil {
		return u, err
	}
	for _, p := range pages {
		began := time.Now()
		err = cmp.Or(err, p.get(ctx, strings.TrimSuffix(address, "/")))
		u.wall = max(u.wall, time.Since(began).Seconds())
	}
	kill(cmd)
	u.peak = peak(cmd.ProcessState)
	return u, err
}

func (p viewedPage) get(ctx context.Context, address string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address+p.path, nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	didItsWork := regexp.MustCompile(p.has).MatchString(html.UnescapeString(string(body)))
	if err == nil && (resp.StatusCode != http.StatusOK || !didItsWork) {
		err = fmt.Errorf("%s: %s, and it should have %q:\n%.3000s", p.path, resp.Status, p.has, body)
	}
	return err
}
