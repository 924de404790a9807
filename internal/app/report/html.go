package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the page's parts
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// policy forbids every request, and all styles and scripts but the page's own.
const policy = "default-src 'none'; style-src %s; script-src %s; " +
	"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"

// imagePolicy lets a page show the images that it holds itself.
const imagePolicy = "; img-src data:"

// A page is all that page.html shows.
type page struct {
	*results.Record
	Policy string
	Style  template.CSS
	Script template.JS
	Data   template.JS // empty without cells

	// Overview and Chart are set for three or more arms.
	Overview    *display.Overview
	Chart       *chart
	SliceTables []display.Table
	JudgeTables []display.Table

	Notes, Plain    []string
	Stamped         bool // some arm's sums and means have a stamp
	Savings         []string
	Candidates      []candidate
	Unruled, Judged []results.Row
	Scenes          []sceneRow
	Arms            []usageRow
	Shortened, When string
	Unshown         []string // which images the page lacks
}

// transcripts is what page.js reads.
type transcripts struct {
	Arms   []pageArm  `json:"arms"`
	Axes   []pageAxis `json:"axes"`
	Stamps []string   `json:"stamps"`
	Tasks  []*task    `json:"tasks"`
	Texts  []passage  `json:"texts"`
	// Images are data URLs, by the names that the tasks give them.
	Images map[string]string `json:"images,omitempty"`
}

type pageArm struct {
	Name     string   `json:"name"`
	Preamble [][2]int `json:"preamble"` // like events
	Stamps   []string `json:"stamps"`
}

type pageAxis struct {
	Name     string  `json:"name"`
	Sign     float64 `json:"sign"`
	BuiltIn  bool    `json:"builtIn"`
	Judged   bool    `json:"judged"`
	Pairwise bool    `json:"pairwise,omitempty"`
}

// HTML is a run and its cells as one file that needs no other.
func HTML(r *Run) ([]byte, error) {
	g, err := readGrid(r)
	if err != nil {
		return nil, err
	}
	// A browser hashes these after it has normalised their line ends.
	css, js := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	p := page{
		Record:      r.Record,
		Policy:      fmt.Sprintf(policy, source(css), source(js)),
		Style:       template.CSS(css),
		Script:      template.JS(js),
		Savings:     savings(r.Record),
		Notes:       slices.Concat(r.Notes, g.notes),
		Plain:       plainStamps(r.Record),
		Stamped:     len(plainStamps(r.Record)) > 0,
		Candidates:  candidates(r.Record),
		Scenes:      byScene(r.Record, g),
		Arms:        usage(r),
		When:        date(r.Record),
		Overview:    display.NewOverview(r.Record),
		SliceTables: display.SliceTables(r.Record.Slices),
		JudgeTables: display.JudgeTables(r.Record),
	}
	if p.Overview != nil {
		p.Chart = newChart(r.Record, p.Overview)
		p.Plain = display.RunStamps(p.Plain)
	}
	ruled := func(row results.Row) bool { return row.Rule != "" }
	p.Unruled, p.Judged = byKind(slices.DeleteFunc(measured(r.Record), ruled))
	if len(g.tasks) > 0 {
		if err := p.addTranscripts(r, g); err != nil {
			return nil, err
		}
	}
	return p.render()
}

func (p *page) addTranscripts(r *Run, g *grid) error {
	data := transcripts{Stamps: p.Plain, Tasks: g.tasks, Axes: []pageAxis{}}
	for _, name := range g.arms {
		arm := pageArm{Name: name, Preamble: [][2]int{}, Stamps: armStamps(r.Record, p.Overview, name)}
		if i := slices.IndexFunc(r.header.Arms, func(a results.Arm) bool { return a.Name == name }); i >= 0 {
			for _, m := range r.header.Arms[i].Preamble {
				arm.Preamble = append(arm.Preamble, [2]int{g.texts.add(m.Role), g.texts.add(m.Content)})
			}
		}
		data.Arms = append(data.Arms, arm)
	}
	for _, a := range r.Record.Axes {
		data.Axes = append(data.Axes, pageAxis{
			Name: a.Name, Sign: direction(a.Better),
			BuiltIn: display.Incidental(a), Judged: a.Kind == cell.Judged, Pairwise: a.Pairwise,
		})
	}
	limit, cut := g.texts.fit(allTexts)
	if cut > 0 {
		p.Shortened = fmt.Sprintf("Shortened here: %s of more than %d bytes. ", text.Count(cut, "text"), limit) +
			"The search sees only what is shown; the run's Arrow files have the cells in full."
	}
	data.Texts = g.texts.list
	if hasImages(g.tasks) {
		shown := newGallery(r.Dir, g.tasks, r.Record.Axes, allImages)
		data.Images = shown.urls
		p.Unshown = shown.notes()
		p.Policy += imagePolicy
	}
	// Marshal escapes every <, so no text can end the script element that holds this.
	encoded, err := json.Marshal(data)
	p.Data = template.JS(text.InertJSON(encoded))
	return err
}

func (p *page) render() ([]byte, error) {
	rec := p.Record
	t, err := template.New("page").Funcs(template.FuncMap{
		"value":        conclude.Value,
		"estimate":     conclude.Estimate,
		"interval":     conclude.Interval,
		"asks":         asks,
		"band":         band,
		"dollars":      dollars,
		"tally":        tally,
		"stamped":      stamped,
		"tone":         tone,
		"measured":     display.Measured,
		"joinAttempts": display.JoinAttempts,
		"hasStamps":    hasStamps,
		"armStamps":    func(arm string) []string { return armStamps(rec, p.Overview, arm) },
		"join":         strings.Join,
		"hasPrefix":    strings.HasPrefix,
		"lines":        func(s string) []string { return strings.Split(s, "\n") },
		"plot":         func(r results.Row) *plot { return newPlot(rec, r) },
		"remarks":      func(r results.Row) []string { return remarks(rec, r) },
	}).Parse(pageHTML)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return bytes.Map(withoutBidi, out.Bytes()), err
}

// withoutBidi replaces a character that would set the text after it backwards, so that 30 reads 03.
// The transcripts keep theirs as escapes, and each stands in a box of its own.
func withoutBidi(r rune) rune {
	if unicode.Is(unicode.Bidi_Control, r) {
		return unicode.ReplacementChar
	}
	return r
}

func hasStamps(t display.Table) bool {
	return slices.ContainsFunc(t.Lines, func(l display.Line) bool { return len(l.Stamps) > 0 })
}

// source names one inline style or script in a content security policy.
func source(content string) string {
	hash := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// tone is a verdict's colour. Only a real acceptance is green.
func tone(v verdict.Verdict, stamps []string) string {
	switch {
	case v == verdict.Accepted && !simulated(stamps):
		return "pass"
	case v == verdict.Rejected:
		return "fail"
	case v == verdict.Unresolved, v == verdict.NeedsSignature, v.Held(), strings.HasSuffix(string(v), notUpheld):
		return "wait"
	}
	return "plain"
}
