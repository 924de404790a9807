package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	guideBlock = regexp.MustCompile("(?s)(?:\\sas\\s`([^`]+)`:\n\n)?```(\\w*)\n(.*?)```")
	statedExit = regexp.MustCompile(`# exits (\d+)$`)
)

// TestGuides follows each guide as a reader would, in an empty folder.
//
//   - A block that follows the words "as `FILE`:" is saved as that file.
//   - Each line of an sh block is run. It must exit 0, or as its comment "# exits N" says.
//   - The lines of a text block must be in the last command's output, in order. "..." stands for any lines.
func TestGuides(t *testing.T) {
	t.Parallel()
	guides, _ := filepath.Glob(filepath.Join(module, "docs", "guides", "*.md"))
	require.NotEmpty(t, guides)
	for _, guide := range guides {
		t.Run(filepath.Base(guide), func(t *testing.T) {
			t.Parallel()
			page := get(t, guide)
			r := &guideReader{t: t, dir: t.TempDir()}
			r.needPrograms(page)
			for _, block := range guideBlock.FindAllStringSubmatch(page, -1) {
				r.follow(block[1], block[2], block[3])
			}
			require.NotZero(t, r.outputsChecked, "the guide shows no output")
		})
	}
}

type guideReader struct {
	t              *testing.T
	dir            string
	printed        string // by the last command
	outputsChecked int
}

func (r *guideReader) needPrograms(page string) {
	for program, sign := range map[string]string{"sh": "```sh", "python3": `"python3"`, "git": "\ngit ", "awk": "\nawk "} {
		if _, err := exec.LookPath(program); err != nil && strings.Contains(page, sign) {
			require.Empty(r.t, os.Getenv("MASTERWORK_NO_SKIP"), "%s is not on the PATH", program)
			r.t.Skipf("this guide needs %s on the PATH", program)
		}
	}
}

func (r *guideReader) follow(file, language, content string) {
	switch {
	case file != "":
		put(r.t, r.dir, file, content)
	case language == "sh":
		for line := range strings.Lines(content) {
			r.run(strings.TrimSpace(line))
		}
	case language == "text":
		r.expect(content)
	default:
		require.Equal(r.t, "cue", language, "only part of a spec may be left unrun:\n%s", content)
	}
}

func (r *guideReader) run(line string) {
	if folder, changes := strings.CutPrefix(line, "cd "); changes {
		r.dir = filepath.Join(r.dir, folder)
		return
	}
	want := 0
	if stated := statedExit.FindStringSubmatch(line); stated != nil {
		want, _ = strconv.Atoi(stated[1])
	}
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	output, err := cmd.CombinedOutput()
	require.Equal(r.t, want, exitCode(err), "%s\n%s", line, output)
	r.printed = string(output)
}

func (r *guideReader) expect(shown string) {
	rest := "\n" + r.printed
	for part := range strings.SplitSeq(shown, "...\n") {
		_, after, found := strings.Cut(rest, "\n"+part)
		require.True(r.t, found, "the guide shows:\n%s\nbut the command printed:\n%s", part, r.printed)
		rest = "\n" + after
	}
	r.outputsChecked++
}
