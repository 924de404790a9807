package scene

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/proc"
)

// StoreImages gives a run's folder those of a case's images that it lacks.
func StoreImages(run string, c *Case) error {
	for _, file := range c.Images {
		target := imagefile.StoredPath(run, file.Name)
		if disk.Exists(target) {
			continue
		}
		data, same := file.Read()
		if !same {
			return proc.Edited(file.Path)
		}
		if err := disk.Write(target, data); err != nil {
			return err
		}
	}
	return nil
}

// An image is one that has been read.
type image struct {
	name string
	data []byte
}

// readImages reads the files anew, so that an edit during the run is found.
func readImages(files []imagefile.File) (images []image, err error) {
	for _, file := range files {
		data, same := file.Read()
		if !same {
			return nil, proc.Edited(file.Path)
		}
		images = append(images, image{file.Name, data})
	}
	return images, nil
}

// shownImages are those that a play's arm was given. They come from the run's folder,
// or else from the case's own files, as on a worker.
func shownImages(play cell.Play, c *Case, run string) (images []image, err error) {
	for n, name := range play.Images {
		data, err := imagefile.Load(run, name)
		if err != nil && n < len(c.Images) {
			if own, same := (imagefile.File{Name: name, Path: c.Images[n].Path}).Read(); same {
				data, err = own, nil
			}
		}
		if err != nil {
			return nil, err
		}
		images = append(images, image{name, data})
	}
	return images, nil
}

func encodeImages(images []image) (encoded []chat.Image) {
	for _, i := range images {
		encoded = append(encoded, chat.NewImage(imagefile.MediaType(i.name), i.data))
	}
	return encoded
}

// imageCopies are the files that one program is given. It may change them, since no other will read them.
type imageCopies struct {
	env Env
	dir string // empty until there are any
}

// write numbers the files, since their own names could give the answer away. The list is never nil.
func (c *imageCopies) write(images []image) (paths []string, err error) {
	paths = []string{}
	if len(images) == 0 {
		return paths, nil
	}
	scratch, err := c.env.Scratch()
	if err != nil {
		return nil, err
	}
	c.dir, err = os.MkdirTemp(disk.Abs(scratch), "images-")
	if err != nil {
		return nil, disk.Unwritable(scratch, err)
	}
	for n, i := range images {
		copied := filepath.Join(c.dir, fmt.Sprint(n+1, path.Ext(i.name)))
		if err := os.WriteFile(copied, i.data, 0o666); err != nil {
			return nil, disk.Unwritable(copied, err)
		}
		paths = append(paths, copied)
	}
	return paths, nil
}

// forCheck copies the images that a play's arm was given. It gives nil in a scene without images.
func (c *imageCopies) forCheck(at scoring) ([]string, error) {
	if !at.hasImages {
		return nil, nil
	}
	images, err := shownImages(at.Play, at.of, at.env.RunDir)
	if err != nil {
		return nil, err
	}
	return c.write(images)
}

func (c *imageCopies) remove() {
	if c.dir != "" {
		disk.Remove(c.dir)
	}
}

// An imageVisit adds a case's images to its visit of any setting.
type imageVisit struct {
	Visit
	images []image
	copies imageCopies
}

func (v *imageVisit) Job() cell.Job {
	job := v.Visit.Job()
	job.Images.Encode = func() []chat.Image { return encodeImages(v.images) }
	job.Images.Copy = func() ([]string, error) { return v.copies.write(v.images) }
	return job
}

func (v *imageVisit) Leave(play cell.Play, err error) (cell.Play, error) {
	for _, i := range v.images {
		play.Images = append(play.Images, i.name)
	}
	return v.Visit.Leave(play, err)
}

func (v *imageVisit) Close() {
	v.copies.remove()
	v.Visit.Close()
}
