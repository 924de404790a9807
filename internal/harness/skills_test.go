package harness

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/specs"
)

var someSkills = []*skill.Skill{
	{Document: skill.Document{Name: "pdf", Description: "For\nPDFs.", Body: "\nFill the form.\n"}, Files: []skill.File{
		{Name: "docs/forms.md", Data: []byte("\ufeffOne.\r\nTwo.\r\n")},
		{Name: "latin.txt", Data: []byte("caf\xe9")},
		{Name: "wide.txt", Data: []byte("\xff\xfeh\x00i\x00")},
		{Name: "empty.txt"},
		{Name: "logo.png", Data: []byte("\x89PNG\r\n\x1a\n\xff")},
		{Name: "huge.txt", Data: bytes.Repeat([]byte("x"), limit.SkillLoad+1)},
	}},
	{Document: skill.Document{Name: "release", Description: "For releases.", Body: "Tag it."}},
}

func TestALoadGivesOnlyWhatTheSkillHolds(t *testing.T) {
	body := &chat.Load{Skill: "pdf"}
	file := func(name string) *chat.Load { return &chat.Load{Skill: "pdf", File: name} }
	for arguments, want := range map[string]struct {
		load *chat.Load
		says string
	}{
		`{"name": "pdf"}`:                            {body, `^Fill the form.\n\n\[.*docs/forms.md, latin.txt`},
		`{"name": "pdf", "file": null}`:              {body, "^Fill the form"},
		`{"name": "pdf", "file": "SKILL.md"}`:        {body, "^Fill the form"},
		`{"name": "release", "file": ""}`:            {&chat.Load{Skill: "release"}, "^Tag it.$"},
		`{"name": "pdf", "file": "./docs/forms.md"}`: {file("docs/forms.md"), "^One.\nTwo.\n$"},
		`{"name": "pdf", "file": "latin.txt"}`:       {file("latin.txt"), "^café$"},
		`{"name": "pdf", "file": "wide.txt"}`:        {file("wide.txt"), "^hi$"},
		`{"name": "pdf", "file": "empty.txt"}`:       {file("empty.txt"), "is empty"},

		`{"name": "pdf", "file": "logo.png"}`:            {nil, "is not text"},
		`{"name": "pdf", "file": "huge.txt"}`:            {nil, "is larger than 1 MiB"},
		`{"name": "pdf", "file": "../release/SKILL.md"}`: {nil, "has no file .* Its files are: docs/forms.md"},
		`{"name": "pdf", "file": "/docs/forms.md"}`:      {nil, "has no file"},
		`{"name": "release", "file": "docs/forms.md"}`:   {nil, "has no files"},
		`{"name": "PDF"}`:                                {nil, "The skills are: pdf, release"},
		`{"name": 7}`:                                    {nil, "^Invalid arguments"},
		`{"name": "pdf"`:                                 {nil, "^Invalid arguments"},
		``:                                               {nil, "^Invalid arguments"},
	} {
		load, result := loadFrom(someSkills, arguments)
		assert.Equal(t, want.load, load, arguments)
		assert.Regexp(t, want.says, result, arguments)
	}
}

func TestTheToolIsWithdrawnForATurnAndTheCallersToolsStay(t *testing.T) {
	h, err := Load(specs.Harness{})
	require.NoError(t, err)
	h.OfferSkills(someSkills)
	model := &script{lines: []string{`load_skill {"name": "release"}`}}
	question := []chat.Message{{Role: chat.User, Content: "Ship it."}}
	reply, err := h.ForCell(model).Reply(t.Context(), chat.Request{Messages: question, Tools: tools, Log: func(chat.Aside) {}})
	require.NoError(t, err)
	assert.Empty(t, reply.Calls)
	require.Len(t, model.requests, skillRounds+1)

	first, last := model.requests[0], model.requests[skillRounds]
	assert.Equal(t, []string{"test", "edit", "read", "load_skill"}, chat.ToolNames(first.Tools))
	assert.True(t, json.Valid(first.Tools[3].Parameters))
	assert.Equal(t, chat.System, first.Messages[0].Role)
	assert.Contains(t, first.Messages[0].Content, "\n- pdf: For PDFs.\n- release: For releases.")
	assert.Equal(t, tools, last.Tools)
	assert.False(t, last.Mute)
	assert.True(t, last.Messages[3].Verbatim, "the first copy of a body is kept whole")
	assert.False(t, last.Messages[5].Verbatim)
}
