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

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

var (
	//go:embed page.html
	pageHTML string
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
	*Findings
	Policy string
	Style  template.CSS
	Script template.JS
	Data   template.JS // empty without cells

	Scenes          []sceneRow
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
	// Meanings explain the stamps.
	Meanings map[string]string `json:"meanings"`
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
	css, js := strings.ReplaceAll(Style, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	p := page{
		Findings: NewFindings(r),
		Policy:   fmt.Sprintf(policy, source(css), source(js)),
		Style:    template.CSS(css),
		Script:   template.JS(js),
		Scenes:   byScene(r.Record, g),
		When:     date(r.Record),
	}
	p.Notes = slices.Concat(p.Notes, g.notes)
	if len(g.tasks) > 0 {
		if err := p.addTranscripts(r, g); err != nil {
			return nil, err
		}
	}
	return p.render()
}

func (p *page) addTranscripts(r *Run, g *grid) error {
	data := transcripts{Stamps: p.Plain, Tasks: g.tasks, Axes: []pageAxis{}, Meanings: map[string]string{}}
	for _, s := range r.Record.Stamps {
		data.Meanings[s] = stamp.Meaning(s)
	}
	for _, name := range g.arms {
		arm := pageArm{Name: name, Preamble: [][2]int{}, Stamps: p.ArmStamps(name)}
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
	t, err := Parts().Parse(pageHTML)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	// The transcripts keep their marks of direction as escapes, and each stands in a box of its own.
	return WithoutBidi(out.Bytes()), err
}

// source names one inline style or script in a content security policy.
func source(content string) string {
	hash := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}
