// Package skill reads and writes skill folders, in the format of SKILL.md.
//
// Start with [Load]. It reads a whole folder into memory, so an arm gets what was hashed,
// even if the folder is edited during a run.
package skill

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// MainFile is the file that makes a folder a skill.
const MainFile = "SKILL.md"

// A Skill is a folder of instructions that an agent loads when it needs them. It is not written again once it is made.
type Skill struct {
	Document
	// Dir is the folder that it was read from.
	Dir string
	// Files are all but SKILL.md, in a fixed order.
	Files []File
	// Hash covers the names and contents of all its files, and not where the folder lies.
	Hash string
}

// A File is one of a skill's other files.
type File struct {
	Name       string // from the skill's folder, with forward slashes
	Data       []byte
	Executable bool
}

// Load reads a skill's folder.
func Load(dir string) (*Skill, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, text.Absent(dir)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fault.At(text.Path(dir), "is not a folder").Hint("name the folder that holds %s", MainFile)
	}
	main := filepath.Join(dir, MainFile)
	if !disk.Exists(main) {
		return nil, fault.At(text.Path(dir), "has no %s", MainFile).
			Hint("name each skill's own folder, and spell that file's name in capitals")
	}
	content, err := text.Read(main, limit.Text)
	if err != nil {
		return nil, err
	}
	document, err := Parse(text.Path(main), content)
	if err != nil {
		return nil, err
	}
	if folder := filepath.Base(dir); folder != document.Name {
		return nil, fault.At(text.Path(main), "has the name %q, but its folder is named %q", document.Name, folder).
			Hint("make the two the same; for a second version, use a folder such as new/%s", document.Name)
	}
	files, err := readFiles(dir)
	if err != nil {
		return nil, err
	}
	return (&Skill{Dir: dir, Files: files}).With(document), nil
}

func readFiles(dir string) (files []File, err error) {
	var size int64
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fault.Within(text.Path(dir), err)
		case entry.IsDir() && proc.ShapesNothing(entry.Name()):
			return fs.SkipDir
		case entry.IsDir(), name == MainFile, isClutter(entry.Name()):
			return nil
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return fault.At(text.Path(path), "is neither a file nor a link to one").
				Hint("put a copy in its place, or move it out of the skill")
		}
		size += info.Size()
		if size > limit.Skill || len(files) >= limit.SkillFiles {
			const tooLarge = "is larger than a skill may be, which is %s in %d files"
			return fault.At(text.Path(dir), tooLarge, limit.Size(limit.Skill), limit.SkillFiles).
				Hint("move what the agent does not need out of the folder")
		}
		data, err := os.ReadFile(path)
		files = append(files, File{Name: name, Data: data, Executable: info.Mode()&0o111 != 0})
		return err
	})
	return files, err
}

// isClutter reports whether a file of this name is one that git or a file manager leaves in a folder.
func isClutter(name string) bool { return name == ".git" || name == ".DS_Store" || name == "Thumbs.db" }

// With returns a copy of the skill that has another SKILL.md.
func (s *Skill) With(document Document) *Skill {
	identity := []string{document.Text()}
	for _, f := range s.Files {
		identity = append(identity, f.Name, f.hashed())
	}
	return &Skill{Document: document, Dir: s.Dir, Files: s.Files, Hash: seal.Hash(identity...)}
}

// hashed overlooks the line ends of a text, so that a Windows checkout has the same skill.
func (f File) hashed() string {
	if utf8.Valid(f.Data) {
		if decoded, err := text.Decode(f.Data); err == nil {
			return decoded
		}
	}
	return string(f.Data)
}

// Write puts the skill's files in dir, which then is the skill's folder.
// SKILL.md goes last, so a crash cannot leave a part that passes for the whole.
func (s *Skill) Write(dir string) error {
	for _, f := range s.Files {
		path := filepath.Join(dir, filepath.FromSlash(f.Name))
		if err := disk.Write(path, f.Data); err != nil {
			return err
		}
		if !f.Executable {
			continue
		}
		if err := os.Chmod(path, 0o755); err != nil {
			return disk.Unwritable(path, err)
		}
	}
	return disk.Write(filepath.Join(dir, MainFile), []byte(s.Text()))
}
