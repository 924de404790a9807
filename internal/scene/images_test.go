package scene

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
)

const (
	cat = "GIF89a cat"
	dog = "\x89PNG\r\n\x1a\n dog"
)

// loadPets loads a scene beside a few images, whose endings say nothing of their formats.
func loadPets(t *testing.T, fields string, files ...string) (*Scene, error) {
	files = append(files, "cat.png", cat, "twin.jpg", cat, "dog.gif", dog)
	return loadYAML(t, fields, files...)
}

func mustLoadPets(t *testing.T, fields string, files ...string) *Scene {
	t.Helper()
	s, err := loadPets(t, fields, files...)
	require.NoError(t, err)
	return s
}

const asksOfImages = `ask: Name it, images: p, `

func TestACaseGoesByTheContentOfItsImages(t *testing.T) {
	for name, scene := range map[string]func(path string) *Scene{
		"inline": func(path string) *Scene { return mustLoadPets(t, asksOfImages+"cases: [{p: "+path+"}]") },
		"list": func(path string) *Scene {
			return mustLoadPets(t, asksOfImages+"cases: c.csv", "c.csv", "n,p\n1,\"[\"\""+path+"\"\"]\"")
		},
		"dotted": func(path string) *Scene {
			return mustLoadPets(t, "ask: Name it, images: m.0.p, cases: [{m: [{p: "+path+"}]}]")
		},
		"one image, many questions": func(path string) *Scene {
			return mustLoadPets(t, `ask: "{{q}}", images: p, cases: [{q: a, p: `+path+"}, {q: b, p: "+path+"}]")
		},
		"world": func(path string) *Scene {
			return mustLoadPets(t, "world: standard/search, images: p, cases: [{id: a, p: "+path+"}]")
		},
	} {
		first, twin, other := scene("cat.png"), scene("twin.jpg"), scene("dog.gif")
		assert.Equal(t, first.Hashes, twin.Hashes, name)
		assert.Equal(t, first.Cases[0].ID, twin.Cases[0].ID, name)
		assert.Equal(t, first.Cases[0].InputHash, twin.Cases[0].InputHash, name)
		assert.Equal(t, first.Cases[0].ValuePrints, twin.Cases[0].ValuePrints, name)

		assert.NotEqual(t, first.Hashes.Cases, other.Hashes.Cases, name)
		assert.NotEqual(t, first.Cases[0].InputHash, other.Cases[0].InputHash, name)
		require.NotEmpty(t, first.Cases[0].ValuePrints, name)
		for _, fingerprint := range first.Cases[0].ValuePrints {
			assert.NotContains(t, other.Cases[0].ValuePrints, fingerprint, name)
		}
	}
}

func TestTheOrderOfImagesCountsAndACaseMayHaveNone(t *testing.T) {
	s := mustLoadPets(t, asksOfImages+`cases: [{p: [cat.png, dog.gif]}, {p: [dog.gif, cat.png]}, `+
		`{n: 1}, {n: 1, p: null}, {n: 1, p: " "}, {n: 1, p: []}]`)
	require.Len(t, s.Cases, 3)
	require.NotEqual(t, s.Cases[0].InputHash, s.Cases[1].InputHash)
	require.Empty(t, s.Cases[2].Images)
	require.NotContains(t, strings.Join(s.Notes, "\n"), "one unit")
}

func TestARowIsKnownInASceneThatLeavesItsImagesOut(t *testing.T) {
	const cases = "cases: [{p: cat.png}]"
	with, without := mustLoadPets(t, asksOfImages+cases), mustLoadPets(t, "ask: Name it, "+cases)
	require.Equal(t, &without.Cases[0].RowHash, with.Cases[0].WrittenHash)
}

func TestImagesThatCannotBeSentAreRefusedWithTheirRow(t *testing.T) {
	huge := filepath.Join(t.TempDir(), "huge.gif")
	require.NoError(t, os.WriteFile(huge, []byte(cat), 0o666))
	require.NoError(t, os.Truncate(huge, limit.Image))
	tooHuge := filepath.Join(t.TempDir(), "more.gif")
	require.NoError(t, os.WriteFile(tooHuge, []byte(cat), 0o666))
	require.NoError(t, os.Truncate(tooHuge, limit.Image+1))

	for value, want := range map[string]string{
		"cow.png":                    `cow.png: no such file\nhint: an image's path is relative`,
		`"['cat.png', 'dog.gif']"`:   `no such file\nhint: .*JSON list`,
		"s.yaml":                     `s.yaml: is not a PNG, JPEG, GIF or WebP image\nhint: convert`,
		"pointer.png":                `is a Git LFS pointer.*\nhint: run git lfs pull`,
		".":                          `is not a regular file`,
		`"https://example.com/a"`:    `holds the URL .*\nhint: save the image as a file`,
		`"data:image/gif;base64,R0"`: `holds the URL`,
		"{path: cat.png}":            `which is not a path\nhint: .*"p.path"`,
		"[cat.png, 7]":               `holds "7", which is not a path`,
		"'" + tooHuge + "'":          `larger than the limit of 20 MiB\nhint: scale it down`,

		"[" + strings.Repeat("'"+huge+"',", 4) + "]": `together are larger than the limit of 64 MiB`,
	} {
		_, err := loadPets(t, asksOfImages+"cases: [{p: cat.png}, {p: "+value+"}]",
			"pointer.png", "version https://git-lfs.github.com/spec/v1\n")
		require.Error(t, err, value)
		assert.Regexp(t, `cases\[1\]: .*`+want, err.Error())
	}
}

func TestAMisusedColumnOfImagesIsRefused(t *testing.T) {
	const rubric = `axes: {a: {rubric: {question: Apt, fields: [images], labels: {good: 1, bad: 0}}}}`
	for fields, want := range map[string]string{
		`ask: "See {{p}}", images: p, cases: [{p: cat.png}]`: `uses the column "p" as text`,
		`ask: Q, images: pictur, cases: [{picture: a}]`:      `did you mean "picture"`,
		`ask: Q, images: id, cases: [{id: cat.png}]`:         `names the column of ids`,
		`ask: Q, images: p`:                        `in a scene without cases`,
		`ask: Q, cases: [{p: cat.png}], ` + rubric: `has the field images, but the scene has none`,
	} {
		_, err := loadPets(t, fields)
		assert.ErrorContains(t, err, want)
	}
}

func TestAVisitGivesTheImagesThatWereHashedOrNone(t *testing.T) {
	s := mustLoadPets(t, asksOfImages+"cases: [{p: [dog.gif, cat.png]}]")
	c, scratch := s.Cases[0], t.TempDir()
	env := Env{Scratch: func() (string, error) { return scratch, nil }}
	visit, err := s.Enter(t.Context(), s.Job("x", c, 1), env)
	require.NoError(t, err)
	want := []chat.Image{chat.NewImage("image/png", []byte(dog)), chat.NewImage("image/gif", []byte(cat))}
	require.Equal(t, want, visit.Job().Images.Encoded())

	paths, err := visit.Job().Images.Copied()
	require.NoError(t, err)
	require.Equal(t, []string{"1.png", "2.gif"}, []string{filepath.Base(paths[0]), filepath.Base(paths[1])})
	play, err := visit.Leave(cell.Play{}, nil)
	require.NoError(t, err)
	require.Equal(t, imagefile.Names(c.Images), play.Images)
	visit.Close()
	require.NoFileExists(t, paths[0])

	require.NoError(t, os.WriteFile(c.Images[1].Path, []byte("GIF89a cow"), 0o666))
	_, err = s.Enter(t.Context(), s.Job("x", c, 1), env)
	require.Equal(t, proc.Edited(c.Images[1].Path), err)
	require.Equal(t, proc.Edited(c.Images[1].Path), StoreImages(t.TempDir(), c))
}

func TestAnExamGoesByTheContentOfItsImages(t *testing.T) {
	read := func(rows string) ([]Question, string, error) {
		const rubric = `{question: A cat, fields: [images], labels: {good: 1, bad: 0}, exam: exam.csv}`
		s := mustLoadPets(t, asksOfImages+"cases: [{p: cat.png}], axes: {a: {rubric: "+rubric+"}}", "exam.csv", rows)
		return s.Rubrics[0].ReadExam()
	}
	exam, hash, err := read("images,label\ncat.png,good\ndog.gif,bad")
	require.NoError(t, err)
	images, err := exam[0].Images()
	require.NoError(t, err)
	require.Equal(t, []chat.Image{chat.NewImage("image/gif", []byte(cat))}, images)

	_, renamed, err := read("images,label\ntwin.jpg,good\ndog.gif,bad")
	require.NoError(t, err)
	require.Equal(t, hash, renamed)
	_, _, err = read("images,label\ncat.png,good\ntwin.jpg,bad")
	require.ErrorContains(t, err, "shows the judge the same as an earlier row")
	_, _, err = read("p,label\ncat.png,good\ndog.gif,bad")
	require.ErrorContains(t, err, `has no column "images"`)
}
