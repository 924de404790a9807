package report

import (
	"fmt"
	"os"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// allImages is how many bytes of images a page holds. Their encoding adds a third.
const allImages = 24 << 20

// A gallery holds each image that the page shows, once.
type gallery struct {
	// urls has a data URL by each image's name. It is empty for one that is not shown.
	urls map[string]string
	room int

	tooMany, gone int
}

// newGallery reads the tasks' images from a run's folder, for as long as there is room.
// The tasks in which a score changed come first, since those are the ones that people look at.
func newGallery(dir string, tasks []*task, axes []verdict.Axis, room int) *gallery {
	g := &gallery{urls: map[string]string{}, room: room}
	for _, changed := range []bool{true, false} {
		for _, t := range tasks {
			if len(t.Images) > 0 && t.changed(axes) == changed {
				g.add(dir, t.Images)
			}
		}
	}
	return g
}

func (g *gallery) add(dir string, names []string) {
	for _, name := range names {
		if _, known := g.urls[name]; known {
			continue
		}
		g.urls[name] = ""
		if info, err := os.Stat(imagefile.StoredPath(dir, name)); err == nil && info.Size() > int64(g.room) {
			g.tooMany++
			continue
		}
		data, err := imagefile.Load(dir, name)
		if err != nil {
			g.gone++
			continue
		}
		g.urls[name] = chat.NewImage(imagefile.MediaType(name), data).URL
		g.room -= len(data)
	}
}

// notes say which images the page lacks.
func (g *gallery) notes() (notes []string) {
	if g.gone > 0 {
		notes = append(notes, fmt.Sprintf("Not shown, as the run's copy is gone or altered: %s.",
			text.Count(g.gone, "image")))
	}
	if g.tooMany > 0 {
		notes = append(notes, fmt.Sprintf("Not shown, to keep the page's images within %s: %s. "+
			"The page names their files in the run's folder.", limit.Size(allImages), text.Count(g.tooMany, "image")))
	}
	return notes
}

// changed reports whether some candidate scored otherwise than the incumbent, on an axis that is not incidental.
func (t *task) changed(axes []verdict.Axis) bool {
	for axis := range axes {
		for arm := range t.Plays {
			before, after := t.pair(arm, axis, axes[axis])
			if before.value != after.value && !display.Incidental(axes[axis]) {
				return true
			}
		}
	}
	return false
}

// hasImages reports whether any of the tasks came with one.
func hasImages(tasks []*task) bool {
	return slices.ContainsFunc(tasks, func(t *task) bool { return len(t.Images) > 0 })
}
