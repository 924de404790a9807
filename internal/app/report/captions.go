package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/text"
)

// The sizes of a chart's text, as page.css sets it in a font of fixed width.
const (
	letterWidth    = 7.3
	lineHeight     = 14
	longestCaption = 28 // characters
	pointRadius    = 11 // with the ring of the chosen arm
)

type box struct{ Left, Top, Right, Bottom float64 }

func (b box) overlaps(other box) bool {
	return b.Left < other.Right && other.Left < b.Right && b.Top < other.Bottom && other.Top < b.Bottom
}

func (b box) holds(inner box) bool {
	return b.Left <= inner.Left && inner.Right <= b.Right && b.Top <= inner.Top && inner.Bottom <= b.Bottom
}

// A caption names a point, and says in words what its colour says.
type caption struct {
	Box   box
	Lines []string
	// Lead is where a line from the point meets a caption that could not stand beside it.
	Lead *spot
}

type spot struct{ X, Y float64 }

// placeCaptions gives each point the nearest place that covers no other caption, point or bar, nor the threshold.
func placeCaptions(c *chart) {
	var taken []box
	if c.Threshold != nil {
		y := c.Threshold.At
		taken = append(taken, box{frame.Right - textWidth(c.Threshold.Label), y - lineHeight - 4, frame.Right, y})
		taken = append(taken, box{frame.Left, y - 1, frame.Right, y + 1})
	}
	for _, p := range c.Points {
		taken = append(taken, box{p.X - pointRadius, p.Y - pointRadius, p.X + pointRadius, p.Y + pointRadius})
		if p.Bar != nil {
			taken = append(taken, box{p.X - 5, p.Bar.Top, p.X + 5, p.Bar.Bottom})
		}
	}
	for i, p := range c.Points {
		for _, l := range placesFor(p) {
			if frame.holds(l.Box) && !slices.ContainsFunc(taken, l.Box.overlaps) {
				c.Points[i].Caption = &l
				taken = append(taken, l.Box)
				break
			}
		}
	}
}

// placesFor lists where a point's caption might stand, the nearest first.
func placesFor(p point) (places []caption) {
	lines := captionLines(p)
	width, height := 0.0, float64(len(lines)*lineHeight+2)
	for _, line := range lines {
		width = max(width, textWidth(line))
	}
	const beside, step = pointRadius + 2, 9
	var offsets []spot
	for dx := float64(beside); dx < 300; dx += 3 * step {
		for dy := 0.0; dy < 300; dy += step {
			offsets = append(offsets, spot{dx, dy}, spot{dx, -dy}, spot{-dx, dy}, spot{-dx, -dy})
		}
	}
	slices.SortStableFunc(offsets, func(a, b spot) int {
		return cmp.Compare(math.Hypot(a.X, a.Y), math.Hypot(b.X, b.Y))
	})
	for _, offset := range offsets {
		edge := spot{p.X + offset.X, p.Y + offset.Y}
		left := edge.X
		if offset.X < 0 {
			left -= width
		}
		l := caption{Box: box{left, edge.Y - height/2, left + width, edge.Y + height/2}, Lines: lines}
		if math.Abs(offset.X) > beside || math.Abs(offset.Y) > step {
			l.Lead = &edge
		}
		places = append(places, l)
	}
	return places
}

func captionLines(p point) []string {
	lines := []string{text.Head(p.arm.Arm, longestCaption)}
	switch {
	case p.Chosen:
		lines = append(lines, string(p.arm.Verdict)+", chosen")
	case p.arm.Verdict != "":
		lines = append(lines, string(p.arm.Verdict))
	}
	if harms := p.arm.Harms; harms != nil {
		where := harms[0].Where
		if harms[len(harms)-1].Where != where {
			where = "several slices"
		}
		lines = append(lines, text.Head("worse on "+where, longestCaption))
	}
	return lines
}

func textWidth(s string) float64 { return letterWidth * float64(text.Width(s)) }
