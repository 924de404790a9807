package distill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/rank"
	"github.com/masterwork/masterwork/internal/text"
)

// An arm can load all of a skill's folder. So nothing here is a quotation, and each role's words are vetted.

const conflictsFile = "CONFLICTS.md"

// plainName is the finder's name for the skill, as the format allows it.
func (d *draft) plainName() string {
	const longest = 48 // bytes, which leaves room for a number
	name := strings.Trim(text.Prefix(strings.Join(rank.Words(d.name), "-"), longest), "-")
	if !isName(name) || d.unfit([]string{d.name}) != "" {
		return "lessons"
	}
	return name
}

// description is made of the lessons, since an arm always sees it and no role would have checked another.
func (d *draft) description() string {
	const longest = 1000
	var situations []string
	for _, l := range d.kept() {
		situations = text.AppendNew(situations, situationOf(l))
	}
	whole := "Lessons from earlier failures. Use when " + strings.Join(situations, "; or when ") + "."
	return text.Head(text.Inert(whole), longest)
}

func situationOf(l *Lesson) string {
	when := strings.TrimRight(l.When, ".:, ")
	return cmp.Or(strings.TrimPrefix(strings.TrimPrefix(when, "When "), "when "), l.When)
}

func (d *draft) body() string {
	var out strings.Builder
	out.WriteString("# Lessons\n")
	for _, l := range d.kept() {
		fmt.Fprintf(&out, "\n## When %s\n\n%s\n", situationOf(l), asParagraph(l.Do))
		for _, c := range l.Conflicts {
			fmt.Fprintf(&out, "\nDisputed, by a counterexample: %s\n", d.fitReason(c))
		}
	}
	return text.Inert(out.String())
}

// asParagraph keeps a line from opening a heading, a block of code or a comment, which could hide what follows.
func asParagraph(line string) string {
	if strings.ContainsAny(line[:1], "#<~") || strings.HasPrefix(line, "```") {
		return `\` + line
	}
	return line
}

// conflicts is empty if the roles agreed.
func (d *draft) conflicts(evidence string) string {
	disputed := slices.DeleteFunc(slices.Clone(d.lessons), func(l *Lesson) bool { return len(l.Conflicts) == 0 })
	if len(disputed) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# Conflicts\n\nThe roles that drafted this skill disagreed. "+
		"What they quoted is in %s, outside this folder.\n", evidence)
	for _, l := range disputed {
		fate, advice := "kept, and disputed", l.Do
		if l.Dropped != "" {
			// An arm that read the advice here might follow it all the same.
			fate, advice = "left out", "its advice is with the evidence."
		}
		fmt.Fprintf(&out, "\n## Lesson %d: %s\n\n- The finder: when %s: %s\n", l.Number, fate, situationOf(l), advice)
		for _, c := range l.Conflicts {
			fmt.Fprintf(&out, "- The %s: %s\n", c.Speaker(), d.fitReason(c))
		}
	}
	return text.Inert(out.String())
}

// Speaker is the role, with the sources that it quoted.
func (c Conflict) Speaker() string {
	if len(c.Sources) == 0 {
		return c.Role
	}
	return c.Role + " (" + strings.Join(c.Sources, ", ") + ")"
}

func (d *draft) fitReason(c Conflict) string {
	if d.unfit([]string{c.Why}) != "" {
		return "Its reason is kept outside this folder, with the evidence."
	}
	return c.Why
}
