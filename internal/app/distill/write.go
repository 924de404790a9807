package distill

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// evidenceEnding follows the skill's name, in the name of the file beside its folder.
const evidenceEnding = ".evidence.json"

// evidence is all that the roles were shown and said. It may have expected answers, so no arm may load it.
type evidence struct {
	Format  int         `json:"format"`
	From    string      `json:"from"`
	Stamps  []string    `json:"stamps"`
	Lessons []*Lesson   `json:"lessons"`
	Sources []shownText `json:"sources"`
}

type shownText struct {
	*Source
	Text string `json:"text"`
}

func (d *distillation) write(draft *draft) error {
	o := d.outcome
	name := freeName(d.opt.Out, cmp.Or(d.opt.Name, draft.plainName()))
	body := draft.body()
	document, err := skill.New(name, draft.description(), d.metadata(body), body)
	if err != nil {
		return err
	}
	drafted := &skill.Skill{Document: document}
	if conflicts := draft.conflicts(name + evidenceEnding); conflicts != "" {
		drafted.Files = []skill.File{{Name: conflictsFile, Data: []byte(conflicts)}}
	}
	dir := filepath.Join(d.opt.Out, name)
	// Mkdir fails if another command has taken the name meanwhile.
	if err := cmp.Or(os.MkdirAll(d.opt.Out, 0o777), os.Mkdir(dir, 0o777)); err != nil {
		return disk.Unwritable(dir, err)
	}
	if err := disk.WriteJSON(dir+evidenceEnding, d.evidence()); err != nil {
		return err
	}
	if err := drafted.Write(dir); err != nil {
		return err
	}
	o.Skill, o.Evidence = text.Path(dir), text.Path(dir+evidenceEnding)
	o.Verdict = verdict.Complete
	o.Reason = fmt.Sprintf("%s has %d of %s, and expires on %s. Nothing shows yet that it helps",
		o.Skill, len(draft.kept()), text.Count(len(draft.lessons), "lesson"), d.expires.Format(time.DateOnly))
	o.Next = wayToTest(d.spec, dir)
	return nil
}

// freeName numbers a name that is taken, so that no call is wasted and nothing is written over.
func freeName(out, wanted string) string {
	name := wanted
	for n := 2; isTaken(out, name); n++ {
		name = fmt.Sprint(wanted, "-", n)
	}
	return name
}

func (d *distillation) metadata(body string) map[string]string {
	var hashes []string
	for _, s := range d.outcome.Sources {
		hashes = append(hashes, s.Hash)
	}
	metadata := map[string]string{
		skill.ExpiresKey:     d.expires.Format(time.DateOnly),
		"masterwork-from":    d.material.name,
		"masterwork-sources": strings.Join(hashes, ","),
		ledger.SeenKey:       ledger.Units(printsOf(d.outcome.Sources)).String(),
		ledger.DraftKey:      seal.Hash(body)[:shortHash],
	}
	if stamps := d.outcome.Stamps; len(stamps) > 0 {
		metadata["masterwork-stamps"] = strings.Join(stamps, ",")
	}
	return metadata
}

func (d *distillation) evidence() evidence {
	e := evidence{Format: results.Format, From: d.material.name, Stamps: d.outcome.Stamps, Lessons: d.outcome.Lessons}
	for _, s := range d.outcome.Sources {
		e.Sources = append(e.Sources, shownText{s, s.text})
	}
	return e
}

// wayToTest gives the arm to paste, with paths from the spec's folder.
func wayToTest(spec *specs.Spec, dir string) string {
	incumbent := spec.Arms[0]
	spelt := func(path string) string { return proposer.Spelt(disk.Rel(filepath.Dir(spec.Path), disk.Abs(path))) }
	var folders []string
	for _, own := range incumbent.Skills {
		// An arm has one skill of each name.
		if filepath.Base(own.Path) != filepath.Base(dir) {
			folders = append(folders, spelt(own.Path))
		}
	}
	line := "skills: [" + strings.Join(append(folders, spelt(dir)), ", ") + "]"
	arm := "add a copy of the incumbent to " + text.Path(spec.Path) + ", with:\n  " + line
	if filepath.Ext(spec.Path) == ".cue" && len(incumbent.Skills) == 0 && incumbent.Ref == "" {
		arm = "add this arm to " + text.Path(spec.Path) + ":\n  arms: distilled: arms.incumbent & {" + line + "}"
	}
	return "read the skill. To test it, " + arm + "\nthen run that under a gate, on fresh cases. " +
		"If it is ACCEPTED, a person puts it in place with masterwork review RUN --decide promote"
}
