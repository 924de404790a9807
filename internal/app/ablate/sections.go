package ablate

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	markdown "github.com/yuin/goldmark/text"

	"github.com/masterwork/masterwork/internal/skill"
)

// An outline is a Markdown text, cut at its headings. Joined again, its parts are that text.
type outline struct {
	front string // front matter, which always stays
	parts []part
}

// A part is a heading and the text up to the next one.
type part struct {
	title         string
	level         int // 0 for the text before the first heading
	heading, body string
	// section numbers the parts that can be dropped, from 1. It is 0 for a heading that only introduces others.
	section int
}

// outlineOf overlooks what only looks like a heading, such as a comment in a block of code.
func outlineOf(content string) outline {
	var o outline
	o.front, content = skill.CutFrontMatter(content)
	source := []byte(content)
	startOf := func(block ast.Node) int {
		if block == nil {
			return len(content)
		}
		return strings.LastIndexByte(content[:min(max(block.Pos(), 0), len(content))], '\n') + 1
	}

	current, from := part{title: "(before the first heading)"}, 0
	document := goldmark.DefaultParser().Parse(markdown.NewReader(source))
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		heading, isHeading := block.(*ast.Heading)
		if !isHeading {
			continue
		}
		start := max(from, startOf(heading))
		current.body = content[from:start]
		o.parts = append(o.parts, current)
		from = max(start, startOf(heading.NextSibling()))
		current = part{title: string(heading.Lines().Value(source)), level: heading.Level, heading: content[start:from]}
	}
	current.body = content[from:]
	o.parts = append(o.parts, current)
	o.numberSections()
	return o
}

// numberSections counts a heading with nothing under it as a section, since it may be a rule in itself.
func (o outline) numberSections() {
	count := 0
	for i, p := range o.parts {
		standsAlone := p.level > 0 && len(o.under(i)) == 0
		if standsAlone || strings.TrimSpace(p.body) != "" {
			count++
			o.parts[i].section = count
		}
	}
}

// under returns the parts of the subheadings of a part.
func (o outline) under(i int) []part {
	level, later := o.parts[i].level, o.parts[i+1:]
	if level == 0 {
		return nil
	}
	if end := slices.IndexFunc(later, func(p part) bool { return p.level <= level }); end >= 0 {
		return later[:end]
	}
	return later
}

func (o outline) sections() []part {
	return slices.DeleteFunc(slices.Clone(o.parts), func(p part) bool { return p.section == 0 })
}

// without is the text less these sections. A heading stays for as long as a section under it does.
func (o outline) without(dropped ...int) string {
	stays := func(p part) bool { return p.section > 0 && !slices.Contains(dropped, p.section) }
	var out strings.Builder
	out.WriteString(o.front)
	for i, p := range o.parts {
		onlyBlankLines := p.level == 0 && p.section == 0
		switch {
		case stays(p), onlyBlankLines:
			out.WriteString(p.heading + p.body)
		case slices.ContainsFunc(o.under(i), stays):
			out.WriteString(p.heading)
		}
	}
	return out.String()
}
