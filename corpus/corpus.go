// Package corpus reads the tales and questions from which a ceremony makes a piece.
//
// A corpus is a folder of Markdown files, each a tale and its one question;
// GROWING.md says how to write them, and starter/ holds six. Nothing that could
// hand a model an earlier identity gets through [Load].
package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// A Corpus is the tales that a ceremony uses, in order of file name.
type Corpus struct {
	Tales      []Tale
	Unmeasured []string // the files that were skipped
}

// A Tale is a story in the third person, and the question paired with it.
type Tale struct {
	Path     string
	Text     string // with its title
	Question string
}

// Hashes returns the corpus hash, of the tales, and the script hash, of the questions.
func (c *Corpus) Hashes() (corpus, script string) {
	var tales, questions []string
	for _, t := range c.Tales {
		tales, questions = append(tales, t.Text), append(questions, t.Question)
	}
	return seal.Hash(tales...), seal.Hash(questions...)
}

// Load reads the corpus in dir.
func Load(dir string) (*Corpus, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, text.Absent(dir)
	}
	if err != nil {
		return nil, fault.At(text.Path(dir), "cannot be read as a folder").
			Hint("a corpus is a folder with one .md file for each tale")
	}
	if err := refusePieces(dir); err != nil {
		return nil, err
	}
	c := &Corpus{}
	for _, e := range entries {
		name := strings.ToLower(e.Name())
		aboutCorpus := slices.Contains([]string{"readme.md", "growing.md", "license.md"}, name)
		if e.IsDir() || filepath.Ext(name) != ".md" || name[0] == '.' || aboutCorpus {
			continue
		}
		if err := c.add(filepath.Join(dir, e.Name())); err != nil {
			return nil, err
		}
	}
	if len(c.Tales) == 0 {
		return nil, fault.At(text.Path(dir), "holds no tale that a ceremony could use").Hint("%s", layout)
	}
	return c, nil
}

// refusePieces looks at every file, used or not: a piece that lies among the
// tales is one rename away from being read.
func refusePieces(dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		path := filepath.Join(dir, name)
		if content, _ := text.Read(path, limit.Text); seal.HasHeader(content) { // what is not text is no piece
			return fault.At(text.Path(path), "holds a piece, and no earlier identity may enter a ceremony").
				Hint("move it out of the corpus")
		}
		return nil
	})
}

const layout = `a tale is a .md file: "# Title", the story, then "## Question" and one question`

var (
	frontMatter     = regexp.MustCompile(`(?s)\A---\n(.*?)\n---\n`)
	unmeasured      = regexp.MustCompile(`(?mi)^unmeasured:[ \t]*(.*)$`)
	questionHeading = regexp.MustCompile(`(?mi)^#+[ \t]*question[ \t]*:?[ \t]*$`)
	title           = regexp.MustCompile(`\A#+[ \t]*(.+)\n`)
	addressed       = regexp.MustCompile(`(?i)\A(you are|you're|your name is|i am|i'm|my name is)\b`)
	pointsAtTale    = regexp.MustCompile(`(?i)\b(the|this|that|first|last) (tale|story)\b`)
)

func (c *Corpus) add(path string) error {
	content, err := text.Read(path, limit.Text)
	if err != nil {
		return err
	}
	if front := frontMatter.FindStringSubmatch(content); front != nil {
		if mark := unmeasured.FindStringSubmatch(front[1]); mark != nil && strings.TrimSpace(mark[1]) != "false" {
			c.Unmeasured = append(c.Unmeasured, filepath.Base(path))
			return nil
		}
		content = content[len(front[0]):]
	}
	place := text.Path(path)
	parts := questionHeading.Split(content, -1)
	if len(parts) != 2 {
		return fault.At(place, `has %d "## Question" headings, and a tale is paired with exactly one`, len(parts)-1).
			Hint("%s", layout)
	}
	t := Tale{Path: path, Text: strings.TrimSpace(parts[0]), Question: strings.TrimSpace(parts[1])}
	name, story := "", t.Text
	if m := title.FindStringSubmatch(t.Text + "\n"); m != nil {
		name = strings.TrimSpace(m[1])
		story = strings.TrimSpace(strings.TrimPrefix(t.Text+"\n", m[0]))
	}
	question := strings.ToLower(text.Squeeze(t.Question))
	namesTale := strings.Contains(name, " ") && strings.Contains(question, strings.ToLower(name))
	questions := strings.Count(t.Question, "?")
	switch {
	case story == "" || t.Question == "":
		return fault.At(place, "its story or its question is empty").Hint("%s", layout)
	case addressed.MatchString(story):
		return fault.At(place, "opens like a system prompt: %s", text.Head(story, 40)).
			Hint("tell it in the third person, about someone else")
	case questions > 1:
		return fault.At(place, "asks %d questions, and a tale is paired with exactly one", questions).
			Hint("keep the one that asks how the model will act")
	case namesTale, pointsAtTale.MatchString(t.Question):
		return fault.At(place, "its question names its tale, which invites a retelling").
			Hint("describe a moment in the model's own work, and ask what it will do")
	}
	c.Tales = append(c.Tales, t)
	return nil
}
