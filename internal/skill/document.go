package skill

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// The most characters that the format allows.
const (
	longestName        = 64
	longestDescription = 1024
)

// ExpiresKey is the entry of a skill's metadata that holds its expiry date.
const ExpiresKey = "expires"

// A Document is the text of a SKILL.md: YAML front matter, and then Markdown.
type Document struct {
	Name, Description string
	// Metadata has the entries of that field whose values are not lists or objects.
	Metadata map[string]string
	// Expires is the last day on which the skill is taken to be true, or zero.
	Expires time.Time
	Body    string

	front string // the YAML as it was written, without its two lines of dashes
}

var (
	frontMatter = regexp.MustCompile(`\A\s*---[ \t]*\n((?s:.*?\n)??)---[ \t]*(?:\n|\z)`)
	plainName   = regexp.MustCompile(`^[\p{Ll}\p{Lo}\pN]+(-[\p{Ll}\p{Lo}\pN]+)*$`)
)

// CutFrontMatter parts any Markdown text into its front matter, which may be empty, and the rest.
func CutFrontMatter(content string) (front, rest string) {
	front = frontMatter.FindString(content)
	return front, content[len(front):]
}

// Parse reads the text of a SKILL.md. place names it in errors.
func Parse(place, content string) (Document, error) {
	found := frontMatter.FindStringSubmatch(content)
	if found == nil {
		return Document{}, fault.At(place, "does not begin with front matter").
			Hint("begin it with these four lines: ---, name: NAME, description: WHEN TO USE IT, and ---")
	}
	var fields struct {
		Name, Description string
		Metadata          map[string]yaml.Node
	}
	// The first line of dashes is put back, so that an error has the file's own line numbers.
	if err := yaml.Unmarshal([]byte("---\n"+found[1]), &fields); err != nil {
		return Document{}, fault.At(place, "its front matter cannot be read: %s", text.Squeeze(err.Error())).
			Hint(`write each field as NAME: VALUE, with those of metadata indented below it; ` +
				`put quotes around a value that holds ": " or begins with a sign such as [`)
	}
	d := Document{
		Name:        fields.Name,
		Description: strings.TrimSpace(fields.Description),
		Metadata:    map[string]string{},
		Body:        content[len(found[0]):],
		front:       found[1],
	}
	for key, value := range fields.Metadata {
		if value.Kind == yaml.ScalarNode {
			d.Metadata[key] = value.Value
		}
	}
	if err := d.check(place); err != nil {
		return Document{}, err
	}
	if date, stated := fields.Metadata[ExpiresKey]; stated {
		var err error
		d.Expires, err = time.Parse(time.DateOnly, date.Value)
		if err != nil {
			return Document{}, fault.At(place, "metadata.expires cannot be %s", text.Excerpt(date.Value)).
				Hint("write a date such as 2027-03-31")
		}
	}
	return d, nil
}

func (d Document) check(place string) error {
	switch length := utf8.RuneCountInString(d.Description); {
	case d.Name == "":
		return fault.At(place, "has no name").Hint("add name: and the name of its folder to the front matter")
	case !plainName.MatchString(d.Name) || utf8.RuneCountInString(d.Name) > longestName:
		return fault.At(place, "cannot have the name %s", text.Excerpt(d.Name)).
			Hint("use up to %d lower-case letters, digits and single hyphens, as in release-notes", longestName)
	case length == 0:
		return fault.At(place, "has no description").
			Hint("add description: to the front matter, saying what the skill does and when to use it")
	case length > longestDescription:
		return fault.At(place, "has a description of %d characters, and the limit is %d", length, longestDescription).
			Hint("move the details into the body")
	}
	return nil
}

// New makes a document, and refuses what [Parse] would.
func New(name, description string, metadata map[string]string, body string) (Document, error) {
	front, err := yaml.Marshal(struct {
		Name, Description string
		Metadata          map[string]string `yaml:",omitempty"`
	}{name, description, metadata})
	if err != nil {
		return Document{}, err
	}
	return Parse(MainFile, Document{front: string(front), Body: body}.Text())
}

// Text is the whole file.
func (d Document) Text() string { return "---\n" + d.front + "---\n" + d.Body }

// WithBody returns the document with another body.
func (d Document) WithBody(body string) Document {
	d.Body = body
	return d
}

// WithDescription returns the document with another description. The other lines stay as they are.
func (d Document) WithDescription(description string) (Document, error) {
	lines := strings.SplitAfter(d.front, "\n")
	first := slices.IndexFunc(lines, descriptionKey.MatchString)
	if first < 0 {
		return Document{}, fault.At(MainFile, "its description does not begin a line, so it cannot be replaced").
			Hint("write each field of the front matter on a line of its own")
	}
	// The value goes on for as long as lines are indented. Empty lines may stand among them.
	last := first
	for i := first + 1; i < len(lines) && strings.IndexAny(lines[i], " \t\n") == 0; i++ {
		if strings.TrimSpace(lines[i]) != "" {
			last = i
		}
	}
	value := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: description}
	field, err := yaml.Marshal(map[string]*yaml.Node{"description": value})
	if err != nil {
		return Document{}, err
	}
	d.front = strings.Join(slices.Replace(lines, first, last+1, string(field)), "")
	return Parse(MainFile, d.Text())
}

var descriptionKey = regexp.MustCompile(`^["']?description["']?[ \t]*:`)
