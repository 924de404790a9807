package git

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
)

// Unheld lists what no export brings: the submodules, and the files and folders that
// git ignores, by today's rules or by the revision's.
func (c *Copy) Unheld() ([]string, error) {
	names, err := c.names("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	added, err := c.names("diff", "-z", "--name-only", "--no-renames", "--diff-filter=A", c.Commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := c.Untracked()
	if err != nil {
		return nil, err
	}
	ignoredThen, err := c.ignored(append(added, untracked...))
	return slices.Concat(names, ignoredThen, c.submodules), err
}

// Untracked lists the files of the work tree that git neither tracks nor ignores, and that the revision lacks.
func (c *Copy) Untracked() ([]string, error) {
	names, err := c.names("ls-files", "-z", "--others", "--exclude-standard")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/") // another repository is listed as a folder
	}
	return slices.DeleteFunc(names, func(name string) bool { return within(c.files, name) }), err
}

// ignored returns those of the names that the revision's own rules ignore.
func (c *Copy) ignored(names []string) (found []string, err error) {
	var asked, stderr bytes.Buffer
	for _, name := range names {
		// git refuses a path behind a link. With ./ it takes no name for a pattern.
		if !c.behindLink(name) {
			asked.WriteString("./" + name + "\x00")
		}
	}
	if asked.Len() == 0 {
		return nil, nil
	}
	gitDir, err := c.git("rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	args := []string{"check-ignore", "--no-index", "-z", "--stdin"}
	where := []string{"--git-dir", strings.TrimSpace(string(gitDir)), "--work-tree", c.Dir}
	cmd := exec.Command("git", append(where, args...)...)
	cmd.Dir = c.Dir
	cmd.Stdin = &asked
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	const noneIgnored = 1
	if err != nil && cmd.ProcessState.ExitCode() != noneIgnored {
		return nil, c.failed(args, err, stderr.String())
	}
	for _, name := range splitNames(out) {
		found = append(found, strings.TrimPrefix(name, "./"))
	}
	return found, nil
}
