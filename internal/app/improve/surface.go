package improve

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// surfaceSuits refuses a surface that names something which the incumbent lacks.
func surfaceSuits(improve *specs.Improve, a specs.Arm) error {
	traits := arm.TraitsOf(a)
	if a.Ref != "" || traits.Recorded {
		return fault.At(a.Place, "cannot be the start of a search, as it is recorded or has a ref").
			Hint("give the incumbent a model or a command, as it now is")
	}
	place := improve.Place + ".surface"
	for _, name := range improve.Surface {
		switch inFile := textNamed(name); {
		case name == "system" && a.Piece != nil:
			return fault.At(place, "has system, and the incumbent's text is a piece, which is never edited").
				Hint(`search "piece.question_seed" and "piece.sampling_seed"`)
		case name == "system" && a.System.Path == "":
			return fault.At(place, "has system, and the incumbent has none").
				Hint("give it a system file, which may be empty; a promotion writes that file")
		case inFile != nil && inFile.source(a) == "":
			return fault.At(place, "has %s, which the incumbent lacks", name).Hint("%s", wayToText(inFile, a))
		case strings.HasPrefix(name, "piece.") && (a.Piece == nil || a.Piece.Corpus.Path == ""):
			return fault.At(place, "has %s, and the incumbent has no piece with a corpus", name).
				Hint("give it one, or take that out of the surface")
		case strings.HasPrefix(name, "harness.") && !traits.TakesHarness:
			return fault.At(place, "has %s, and only a model or a command with through has a harness", name).
				Hint("take that out of the surface")
		case strings.HasPrefix(name, "harness.memory") && a.Harness.Memory == nil:
			return fault.At(place, "has %s, and a search may not give an arm tools", name).
				Hint("switch memory on in the incumbent, or take that out of the surface")
		}
	}
	return nil
}

// wayToText is the hint for a skill or an overlay's file that an arm lacks.
func wayToText(lacked fileText, a specs.Arm) string {
	var names []string
	switch lacked := lacked.(type) {
	case skillText:
		for _, folder := range a.Skills {
			names = append(names, filepath.Base(folder.Path))
		}
		if names == nil {
			return `give the incumbent skills: ["FOLDER"]; a search revises a skill, and distill drafts one`
		}
		return "name one of its skills; " + text.Suggest(lacked.skill, names)
	case overlayText:
		names = slices.Sorted(maps.Keys(a.Overlay))
		if names != nil {
			return "give the name that the file takes in the overlay; " + text.Suggest(lacked.name, names)
		}
	}
	return `give the incumbent overlay: {"NAME": "FILE"}, which only a command takes; the file may be empty`
}

// readTexts reads the incumbent's texts that are in the surface, and refuses one that the proposer may not be shown.
func (t *terms) readTexts() error {
	incumbent := t.dev.Arms[0]
	if err := t.noSecret(incumbent.Spec.System.Path, incumbent.System); err != nil {
		return err
	}
	t.texts = map[string]string{}
	for _, name := range t.spec.Improve.Surface {
		inFile := textNamed(name)
		if inFile == nil {
			continue
		}
		words, err := inFile.read(incumbent.Spec)
		if err != nil {
			return fault.Within(t.spec.Improve.Place+".surface", err)
		}
		if err := t.noSecret(inFile.source(incumbent.Spec), words); err != nil {
			return err
		}
		t.texts[name] = words
	}
	return nil
}

// noSecret names the line of the file, of which the words may be only a part.
func (t *terms) noSecret(path, words string) error {
	if !t.proposer.HoldsSecret(words) {
		return nil
	}
	whole, _ := text.Read(path, limit.Text) // it has been read once
	line := max(0, slices.IndexFunc(strings.Split(whole, "\n"), t.proposer.HoldsSecret)) + 1
	place := fmt.Sprint(text.Path(path), ":", line)
	return fault.At(place, "seems to contain a secret, which the proposer would be shown").Hint("take it out")
}
