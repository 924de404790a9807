// Package armdiff shows what differs between two arms, as their journals have them.
package armdiff

import (
	"maps"
	"slices"

	_ "embed"
	"html/template"

	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/app/view/worddiff"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/results"
)

var (
	//go:embed armdiff.html
	html string
	//go:embed armdiff.css
	css string

	tmpl = web.NewTemplate(html, nil)
)

// Add gives the site the style of a difference.
func Add(site *web.Site) { site.Style(css) }

// Render shows two arms under these names. It tells how each arm speaks, so ask the catalog first.
func Render(before, after results.Arm, beforeName, afterName string) (template.HTML, error) {
	d := between(before, after)
	d.Before, d.After = beforeName, afterName
	return tmpl.Render("difference", d)
}

// A difference is what sets one arm apart from another.
type difference struct {
	Before, After string // their names
	Settings      []setting
	// Texts are those that differ: the system text with its examples, and files of overlays and skills.
	Texts []changedText
	// Remark says what the rest does not.
	Remark string
}

// A setting is one that the two arms do not share. It is empty in an arm that lacks it.
type setting struct{ Name, Before, After string }

// A changedText is one text as each of the two arms has it.
type changedText struct {
	Name string
	worddiff.Diff
}

func between(a, b results.Arm) difference {
	var d difference
	before, after := settingsOf(a), settingsOf(b)
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if before[name] != after[name] {
			d.Settings = append(d.Settings, setting{name, before[name], after[name]})
		}
	}
	if was, now := display.Preamble(a), display.Preamble(b); was != now {
		d.Texts = append(d.Texts, changedText{"system text", worddiff.Compare(was, now)})
	}
	files := display.ChangedTexts(a, b)
	for _, name := range files {
		d.Texts = append(d.Texts, changedText{name, worddiff.Compare(a.Texts[name], b.Texts[name])})
	}

	switch {
	case a.Origin != nil || b.Origin != nil || a.Frame == "":
		d.Remark = "Recorded results do not say all that differs between their arms."
	case b.Hash == a.Hash && d.Settings == nil:
		d.Remark = "Nothing differs that masterwork can see."
	case b.Frame != a.Frame && d.Settings == nil && len(files) == 0:
		d.Remark = "They differ in something that the journal does not spell out, " +
			"such as their endpoint, params, examples, harness, service or files."
	}
	return d
}

func settingsOf(a results.Arm) map[string]string {
	settings := map[string]string{"kind": a.Kind, "model": a.Model, "piece": a.Piece}
	maps.Copy(settings, a.Settings)
	return settings
}
