package casepage

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/workdir"
)

// sendText sends a cell whole, or one step of it, or one file that it changed.
func sendText(w http.ResponseWriter, r *web.Request) error {
	run, err := shownRun(r)
	if err != nil {
		return err
	}
	c, err := openCase(address{r, run, keyOf(r)})
	if err != nil {
		return err
	}
	defer c.close()
	plain, err := plainText(c, r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, plain) // the browser may have left
	return nil
}

func plainText(c *playedCase, r *web.Request) (string, error) {
	notFound := func(what string) error {
		return web.NotFound(fault.New("this case has no such %s", what).Hint("follow a link on the case's page"))
	}
	seed, err := strconv.Atoi(r.Param("seed"))
	o := c.find(nameIn(r, "arm"), seed)
	if err != nil || o == nil {
		return "", notFound("arm and seed")
	}
	play, err := c.play(o)
	if err != nil {
		return "", err
	}
	switch file := nameIn(r, "file"); {
	case file != "":
		content, found, err := changedText(playerOf(c).Dir, &play, file)
		if err == nil && !found {
			err = notFound("file")
		}
		return content, err
	case r.Param("step") != "":
		events := play.Transcript()
		step, _ := strconv.Atoi(r.Param("step"))
		if step < 1 || step > len(events) {
			return "", notFound("step")
		}
		return events[step-1].Content, nil
	}
	return wholeCell(c, &play, o), nil
}

// changedText is a file as a play's arm left it.
func changedText(dir string, play *cell.Play, path string) (content string, found bool, err error) {
	if play.Changes == "" {
		return "", false, nil
	}
	err = eachChange(dir, play, func(c workdir.Change) error {
		if c.Path != path || c.Deleted || !c.Mode.IsRegular() {
			return nil
		}
		data, err := io.ReadAll(c.Content)
		content, found = string(data), true
		return err
	})
	return content, found, err
}

func wholeCell(c *playedCase, play *cell.Play, o *outcome) string {
	var out strings.Builder
	section := func(title, content string) { fmt.Fprintf(&out, "\n=== %s\n%s\n", strings.TrimSpace(title), content) }
	fmt.Fprintf(&out, "%s: %s, %s\n", c.run.Name, play.Key, play.Status)
	if stamps := stampsOn(c, play.Arm, c.axes...); len(stamps) > 0 {
		fmt.Fprintf(&out, "stamps: %s\n", strings.Join(stamps, ", "))
	}
	if play.Reason != "" {
		section("reason", play.Reason)
	}
	for _, m := range c.arm(play.Arm).Preamble {
		section("before the case: "+m.Role, m.Content)
	}
	for i, e := range play.Transcript() {
		s := describe(e)
		section(fmt.Sprintf("step %d: %s %s %s", i+1, s.Title, s.Tool, s.Flag), e.Content)
	}
	section("reply", play.Text)
	for _, s := range o.scores {
		if s.Why != "" {
			section("why, on "+s.Axis, s.Why)
		}
	}
	return out.String()
}
