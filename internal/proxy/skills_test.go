package proxy

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/strict"
)

const (
	houseRules  = "Write in the house style, keep every sentence short, and never leave a question of the user's open.\n"
	releaseBody = "# Releasing\n\n" + houseRules + "Run `make \"dist\"` for $ARGUMENTS.\n\tThen tag the commit, à la française.\n"
	pdfBody     = "# Forms\n\n" + houseRules + "Flatten each page before you fill in its fields.\n"
	licence     = "Permission is hereby granted, free of charge, to any person who obtains a copy.\n"
	listing     = "- release: Use when cutting a release. (file: skills/release/SKILL.md)\n- pdf: Use for PDF forms.\n" +
		"- echo: Say everything twice, and then stop. (file: skills/echo/SKILL.md)\n- hi: Use for greetings."
)

func newSkill(t testing.TB, name, description, body string, files ...skill.File) *skill.Skill {
	document, err := skill.New(name, description, nil, body)
	require.NoError(t, err)
	return (&skill.Skill{Files: files}).With(document)
}

func testSkills(t testing.TB) []*skill.Skill {
	shared := skill.File{Name: "LICENSE", Data: []byte(licence)}
	notes := skill.File{Name: "ref/notes.md", Data: []byte("The mirrors take an hour to catch up with a tag.\n")}
	return []*skill.Skill{
		newSkill(t, "release", "Use when cutting a release.", releaseBody, shared, notes),
		newSkill(t, "pdf", "Use for PDF forms.", pdfBody, shared),
		newSkill(t, "echo", "Say everything twice, and then stop.", "# Echo\nSay everything twice, and then stop.\n"),
		newSkill(t, "hi", "Use for greetings.", "Wave."),
	}
}

// A step is a call of the model's, and what the agent sends for it.
type step struct{ arguments, result, said string }

// playSteps ends with a turn of text, and one more request that repeats everything.
func playSteps(t *testing.T, v strict.Vendor, s setup, system, asked string, steps []step) cell.Play {
	var answers []strict.Answer
	for i, step := range steps {
		answers = append(answers, calling(chat.Call{ID: fmt.Sprint("call_", i), Name: "look", Arguments: step.arguments}))
	}
	answers = append(answers, saying("Done."), saying("Yes."))
	c := open(t, &strict.Server{Vendor: v, Answer: strict.InOrder(answers...)}, s)
	client := c.client(v, false)
	req := chat.Request{Tools: []chat.Tool{look}, Seed: chat.NoSeed, Messages: []chat.Message{
		{Role: chat.System, Content: system}, {Role: chat.User, Content: asked},
	}}
	for _, step := range append(steps, step{said: "Sure?"}, step{}) {
		reply, err := client.Reply(t.Context(), req)
		require.NoError(t, err)
		req.Messages = append(req.Messages, reply.Turn())
		for _, call := range reply.Calls {
			req.Messages = append(req.Messages, chat.Message{Role: chat.Result, CallID: call.ID, Content: step.result})
		}
		if step.said != "" {
			req.Messages = append(req.Messages, chat.Message{Role: chat.User, Content: step.said})
		}
	}
	return c.done()
}

func spellLoads(play cell.Play) (spelt []string) {
	for _, load := range play.SkillLoads {
		spelt = append(spelt, strings.TrimSuffix(load.Skill+"/"+load.File, "/"))
	}
	return spelt
}

func TestLoadsAreKnownByTheirText(t *testing.T) {
	sh := func(line, output string) step {
		return step{arguments: fmt.Sprintf(`{"cmd":%q}`, line), result: output}
	}
	cat := sh("cat skills/release/SKILL.md", releaseBody)
	numbered := regexp.MustCompile(`(?m)^`).ReplaceAllString(releaseBody, "  12\t")
	launch := step{`{"skill":"release"}`, "Launching skill: release", strings.Replace(releaseBody, "$ARGUMENTS", "v2", 1)}
	for _, test := range []struct {
		name, system, asked string
		steps               []step
		want                []string
	}{
		{name: "a listing"},
		{name: "a read", steps: []step{cat}, want: []string{"release"}},
		{name: "two reads", steps: []step{cat, cat}, want: []string{"release", "release"}},
		{name: "line numbers", steps: []step{sh("nl SKILL.md", numbered)}, want: []string{"release"}},
		{name: "inside JSON", steps: []step{sh("cat *", fmt.Sprintf(`{"output":%+q}`, releaseBody))}, want: []string{"release"}},
		{name: "two in one result", steps: []step{sh("cat */*.md", releaseBody+pdfBody)}, want: []string{"release", "pdf"}},
		{name: "a tool for skills", steps: []step{launch, launch}, want: []string{"release", "release"}},
		{name: "put in the question", asked: "<skill>" + pdfBody + "</skill>", want: []string{"pdf"}},
		{name: "put in the system text", system: pdfBody, want: []string{"pdf"}},
		{name: "said again with no call", steps: []step{cat, {`{}`, "ok", releaseBody}}, want: []string{"release"}},
		{name: "a failed read", steps: []step{sh("cat skills/release/SKILL.md", "cat: skills/release/SKILL.md: No such file")}},
		{name: "an unknown skill", steps: []step{{arguments: `{"skill":"release"}`, result: "Unknown skill: release"}}},
		{name: "ls", steps: []step{sh("ls skills/release/", "SKILL.md LICENSE ref")}},
		{name: "one line found", steps: []step{sh("grep -r tag skills/release/", "Then tag the commit, à la française.")}},
		{name: "a file", steps: []step{sh("cat notes.md", "The mirrors take an hour to catch up with a tag.")}, want: []string{"release/ref/notes.md"}},
		{name: "a file that two have", steps: []step{sh("cat pdf/LICENSE", licence), sh("cat LICENSE", licence)}, want: []string{"pdf/LICENSE"}},
		{name: "a body like its description", steps: []step{sh("cat echo/SKILL.md", "# Echo\nSay everything twice, and then stop.")}, want: []string{"echo"}},
		{name: "a short body", steps: []step{sh("echo Wave.", "Wave."), sh("cat hi/SKILL.md", "Wave.")}, want: []string{"hi"}},
	} {
		for _, v := range eachDialect {
			t.Run(test.name+" in "+v.API(), func(t *testing.T) {
				s := anyAPI
				s.skills = testSkills(t)
				play := playSteps(t, v, s, listing+test.system, task+test.asked, test.steps)
				assert.Equal(t, test.want, spellLoads(play))
				assert.Empty(t, play.Through.Warnings)
			})
		}
	}
}

func TestALoadStandsAfterTheResultThatBroughtIt(t *testing.T) {
	s := anyAPI
	s.skills = testSkills(t)
	play := playSteps(t, strict.Chat, s, listing, task, []step{{`{"at":"a"}`, "a", ""}, {`{"at":"b"}`, pdfBody, ""}})
	require.Len(t, play.SkillLoads, 1)
	assert.Equal(t, pdfBody, play.Events[play.SkillLoads[0].Before-1].Content)
}

func TestWhatTheArmOrTheCaseSaysIsNoLoad(t *testing.T) {
	s := anyAPI
	s.skills, s.system = testSkills(t), pdfBody
	assert.Empty(t, playSteps(t, strict.Chat, s, listing, task, nil).SkillLoads)

	watch := newSkillWatch(newSkillIndex(s.skills, ""), cell.Job{Input: "Shorten this: " + pdfBody})
	assert.Empty(t, watch.read(chat.Message{Role: chat.User, Content: pdfBody}, nil))
	assert.Len(t, watch.read(chat.Message{Role: chat.User, Content: releaseBody}, nil), 1)
}

func TestTheStartOfALongBodyIsALoad(t *testing.T) {
	var body strings.Builder
	for n := range 500 {
		fmt.Fprintf(&body, "Rule %[1]c%[2]c: mind the %[2]c%[1]c gap.\n", 'a'+n/26, 'a'+n%26)
	}
	index := newSkillIndex([]*skill.Skill{newSkill(t, "long", "Use it.", body.String())}, "")
	watch := newSkillWatch(index, cell.Job{})
	assert.Empty(t, watch.read(chat.Message{Content: body.String()[:500]}, nil))
	assert.Len(t, watch.read(chat.Message{Content: body.String()[:2000]}, nil), 1)
}

func TestASkillThatWasNeverListedBringsAWarning(t *testing.T) {
	s := anyAPI
	empty := newSkill(t, "empty", "Use for nothing.", "")
	s.skills = slices.Concat(testSkills(t)[:2], []*skill.Skill{empty})
	play := playSteps(t, strict.Chat, s, "Skills: release, pdf", task, []step{{`{}`, pdfBody, ""}})
	require.Len(t, play.Through.Warnings, 1)
	assert.Regexp(t, `never showed its model the description of release(,| and) empty;`, play.Through.Warnings[0])
}

func FuzzLettersSurviveJSON(f *testing.F) {
	for _, seed := range []string{releaseBody, `C:\notes\u00e9`, "\\\nn<\u2028\b", `\u00`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		letters := string(lettersOf(text))
		if !utf8.ValidString(text) {
			return
		}
		quoted, err := json.Marshal(text)
		require.NoError(t, err)
		assert.Equal(t, letters, string(lettersOf(string(quoted))))
	})
}
