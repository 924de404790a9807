package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/strict"
)

const coloursSpec = `name: "colours"
purpose: {question: "Does it see?", if_accepted: "ship it", if_rejected: "drop it"}
arms: incumbent: {model: {api: %[1]q, endpoint: %[2]q, name: "m"}, user: "Look. {{input}}"}
arms: new: {model: arms.incumbent.model, system: "new.md", harness: {loop_breaker: {}, compress: budget: 2000}}
judge: {api: %[1]q, endpoint: %[3]q, name: "j"}
_labels: {yes: 1, no: 0}
scenes: colours: {
	cases: [{swatch: "red.png", colour: "red"}, {swatch: ["blue.png", "red.png"], colour: "blue red"}]
	ask:    "Which colours?"
	images: "swatch"
	axes: correct: equals: "{{colour}}"
	axes: apt: rubric: {question: "Is it apt?", fields: ["text", "images"], labels: _labels, exam: "exam.csv"}
	axes: kind: rubric: {question: "Is it kind?", fields: ["input", "text"], labels: _labels}
}
`

// A colourShop has a model that names the colours of the images that it is sent, and a judge that checks that.
type colourShop struct {
	dir          string
	model, judge *strict.Server
	colours      map[string]string // by the line in which a server reports the image
}

func newColourShop(t *testing.T, vendor strict.Vendor) *colourShop {
	s := &colourShop{dir: t.TempDir(), colours: map[string]string{}}
	require.NoError(t, furnish(s.dir, ""))
	for name, fill := range map[string]color.RGBA{"red": {R: 200, A: 255}, "blue": {B: 200, A: 255}} {
		swatch := image.NewRGBA(image.Rect(0, 0, 600, 400))
		draw.Draw(swatch, swatch.Bounds(), image.NewUniform(fill), image.Point{}, draw.Src)
		var file bytes.Buffer
		require.NoError(t, png.Encode(&file, swatch))
		put(t, s.dir, name+".png", file.String())
		s.colours["image data:image/png;base64,"+base64.StdEncoding.EncodeToString(file.Bytes())] = name
	}
	s.model = &strict.Server{Vendor: vendor, Answer: func(r strict.Request) strict.Answer {
		return strict.Answer{Text: s.seenIn(r)}
	}}
	s.judge = &strict.Server{Vendor: vendor, Answer: func(r strict.Request) strict.Answer {
		if seen := s.seenIn(r); seen != "" && strings.Contains(r.Body, `\n`+seen+`\n`) {
			return strict.Answer{Text: `{"reason": "It fits.", "label": "yes"}`}
		}
		return strict.Answer{Text: `{"reason": "I see no such thing.", "label": "no"}`}
	}}
	model, judge := httptest.NewServer(s.model), httptest.NewServer(s.judge)
	t.Cleanup(model.Close)
	t.Cleanup(judge.Close)
	put(t, s.dir, "colours.cue", fmt.Sprintf(coloursSpec, vendor.API(), model.URL+"/v1", judge.URL+"/v1"))
	put(t, s.dir, "exam.csv", "images,text,label\nred.png,red,yes\nblue.png,red,no\n")
	return s
}

func (s *colourShop) seenIn(r strict.Request) string {
	var seen []string
	for _, line := range r.Lines {
		if strings.HasPrefix(line, "image ") {
			seen = append(seen, s.colours[line])
		}
	}
	return strings.Join(seen, " ")
}

func TestImagesReachEachVendorsModelAndJudge(t *testing.T) {
	for _, vendor := range []strict.Vendor{strict.Chat, strict.Responses, strict.Messages} {
		t.Run(string(vendor), func(t *testing.T) {
			s := newColourShop(t, vendor)
			require.Contains(t, masterwork(t, s.dir, ok, "run", "colours.cue", "--dry-run"), "each image at 1600")
			rec := record(t, s.dir, ok, "colours.cue")
			means := map[string]float64{}
			for _, row := range rec.Rules {
				if slices.Contains([]string{"correct", "apt", "kind"}, row.Axis) {
					means[row.Axis] = (*row.Incumbent + *row.Candidate) / 2
				}
			}
			// The judge of kind is shown no image.
			require.Equal(t, map[string]float64{"correct": 1, "apt": 1, "kind": 0}, means)
			require.NotContains(t, get(t, s.dir, rec.Dir, "journal.jsonl"), "base64")

			require.Contains(t, masterwork(t, s.dir, ok, "run", "colours.cue", "--try"), "apt = 1  yes: It fits.")
			// Two rows are too few to pass on.
			require.Regexp(t, `"kappa": 1\b`, masterwork(t, s.dir, []int{1}, "qualify", "colours.cue", "--json"))
			require.Empty(t, slices.Concat(s.model.Refusals(), s.judge.Refusals()))
		})
	}
}

func TestAWorldsTaskKeepsItsImagesOnEveryTurn(t *testing.T) {
	s := newColourShop(t, strict.Chat)
	head, _, _ := strings.Cut(get(t, s.dir, "colours.cue"), "judge:")
	put(t, s.dir, "colours.cue", head+`scenes: s: {world: "w.jsonnet", cases: [{swatch: "red.png"}], images: "swatch"}`)
	put(t, s.dir, "w.jsonnet", `{
		tools: [(import "masterwork.libsonnet").tool("wait", "Waits.", {})],
		budget: 4,
		start(seed, case):: {state: 0, task: "Name it."},
		step(state, call):: {state: state, reply: "Go on."},
		say(state, text):: {state: state + 1, reply: "Again.", done: state == 1},
		axes: {said(state, events):: state / 2},
	}`)
	record(t, s.dir, ok, "colours.cue")
	require.Len(t, s.model.Requests(), 4)
	for _, r := range s.model.Requests() {
		require.Equal(t, "red", s.seenIn(r))
	}
}

func TestTheReportDrawsEachCasesImages(t *testing.T) {
	browser := chromium(t, need(t, "MASTERWORK_CHROMIUM", "the path of a Chromium binary"))
	s := newColourShop(t, strict.Chat)
	run := record(t, s.dir, ok, "colours.cue").Dir
	page := openTab(browser, filepath.Join(s.dir, strings.TrimSpace(masterwork(t, s.dir, ok, "report", run))))

	require.Equal(t, 3, page.count(".task .images img"))
	const height = `async () => { const i = document.querySelector(".images img"); await i.decode(); return i.height }`
	require.Equal(t, 220, page.MustEval(height).Int())
	page.click(".images button")
	require.Equal(t, 400, page.MustEval(height).Int())
	page.mu.Lock()
	defer page.mu.Unlock()
	require.Empty(t, page.complaints)
}
