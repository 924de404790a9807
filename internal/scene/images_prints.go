package scene

import (
	"slices"

	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/seal"
)

// printWithoutCommonImages also knows each case by its own images alone.
// One that every case has, such as a legend, is like a word of the ask: adding it makes no case fresh.
func (p printer) printWithoutCommonImages(views [][]string) {
	common := imagefile.Names(p.Cases[0].Images)
	for _, c := range p.Cases {
		names := imagefile.Names(c.Images)
		common = without(common, func(name string) bool { return !slices.Contains(names, name) })
	}
	if len(common) == 0 {
		return
	}
	isCommon := func(file imagefile.File) bool { return slices.Contains(common, file.Name) }
	for _, c := range p.Cases {
		own := slices.DeleteFunc(slices.Clone(c.Images), isCommon)
		if len(own) == 0 {
			continue // its text alone would match the same question about any other image
		}
		trimmed := p.showing(c, own)
		c.ValuePrints = append(c.ValuePrints, trimmed.InputHash.Short())
		c.ValuePrints = appendPrints(c.ValuePrints, trimmed, views)
	}
}

// printWithoutImages gives [Case.TextPrints] to each case whose text tells it from the others.
// A question that is put of several images says nothing of which case was played.
func (p printer) printWithoutImages(views [][]string) {
	isImages := func(column string) bool { return column == p.Images }
	ofText := printer{p.Scene, without(p.used, isImages)}
	var textViews [][]string
	for _, view := range views {
		if rest := without(view, isImages); ofText.shapesInput(rest) {
			textViews = append(textViews, rest)
		}
	}
	if len(textViews) == 0 {
		return
	}
	bare, askers := make([]*Case, len(p.Cases)), map[seal.Digest]int{}
	for i, c := range p.Cases {
		bare[i] = p.showing(c, nil)
		askers[bare[i].InputHash]++
	}
	for i, c := range p.Cases {
		if askers[bare[i].InputHash] == 1 {
			c.TextPrints = appendPrints([]uint64{bare[i].InputHash.Short()}, bare[i], textViews)
		}
	}
}

// showing is a case as it would be with only these images, to be hashed and never played.
func (p printer) showing(c *Case, images []imagefile.File) *Case {
	other := *c
	other.Images = images
	unpacked := table.Row{Place: c.Row.Place, Values: c.Row.All()}
	other.Row = withNames(unpacked, p.Images, images)
	// A world may refuse to start without an image. The case then keeps the hash that it has with them all.
	if hash, err := p.Setting.inputHash(&other); err == nil {
		other.InputHash = withImages(hash, &other)
	}
	return &other
}
