package casepage

import (
	"net/http"
	"net/url"
	"path"

	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/imagefile"
)

// An image is one that came with a question. It has no link if the run's copy is gone.
type image struct {
	Number     int
	Name, Link string
}

func imagesOf(at address, names []string) (images []image) {
	for i, name := range names {
		img := image{Number: i + 1, Name: name}
		if holdsFile(at.run.Dir, name) {
			img.Link = at.request.Link(at.run.Address() + "/images/" + url.PathEscape(path.Base(name)))
		}
		images = append(images, img)
	}
	return images
}

// sendImage sends only bytes that are a PNG, JPEG, GIF or WebP image, and whose hash is their name.
func sendImage(w http.ResponseWriter, r *web.Request) error {
	run, err := shownRun(r)
	if err != nil {
		return err
	}
	name := "images/" + r.PathValue("file")
	if !holdsFile(run.Dir, name) {
		return web.NotFound(fault.At(run.Name, "has no such image in its folder").
			Hint("copy the case's image into its images folder; the name is the image's SHA-256"))
	}
	data, err := imagefile.Load(run.Dir, name)
	if err != nil {
		return web.NotFound(err)
	}
	w.Header().Set("Content-Type", imagefile.MediaType(name))
	_, _ = w.Write(data) // the browser may have left
	return nil
}
