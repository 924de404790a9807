package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

type claudeMessage struct {
	UUID        string  `json:"uuid"`
	Parent      string  `json:"parent_message_uuid"`
	Sender      string  `json:"sender"`
	Created     string  `json:"created_at"`
	Text        string  `json:"text"`
	Content     []block `json:"content"`
	Attachments []struct {
		Content string `json:"extracted_content"`
	} `json:"attachments"`

	line int
}

// notice is what the flat text has where a tool ran.
var notice = strings.NewReplacer(
	"```\nThis block is not supported on your current device yet.\n```", "",
	"This block is not supported on your current device yet.", "")

// claude reads a conversation of Claude's data export.
func (r *reader) claude(c *exported, id string) {
	var messages []*claudeMessage
	for _, raw := range c.Messages {
		if m := (&claudeMessage{line: c.lineOf(raw)}); r.record(raw, m.line, m) {
			messages = append(messages, m)
		}
	}
	for _, m := range r.claudeBranch(messages, c.Leaf) {
		role, author := chat.User, Person
		if m.Sender == "assistant" {
			role, author = chat.Assistant, Assistant
		} else if m.Sender != "human" {
			r.skip(Unknown, "sender "+m.Sender, m.line)
			continue
		}
		events := r.content(m.Content, role, author, nil, m.line)
		if !slices.ContainsFunc(m.Content, func(b block) bool { return b.Text != "" }) {
			events = say(events, role, author, strings.TrimSpace(notice.Replace(m.Text)))
		}
		for _, a := range m.Attachments {
			events = append(events, Event{Role: role, Type: Attachment, Author: author, Content: a.Content})
		}
		if m.UUID != "" && r.again(scoped(id, m.UUID)) {
			r.skip(Duplicate, anotherExport, m.line)
			events = copies(events)
		}
		r.emit(place(events, m.line, when(m.Created), c.Model)...)
	}
}

// claudeBranch leaves out abandoned edits, if the export says which message follows which.
func (r *reader) claudeBranch(messages []*claudeMessage, leaf string) []*claudeMessage {
	byID := map[string]*claudeMessage{}
	for _, m := range messages {
		byID[m.UUID] = m
	}
	delete(byID, "")
	if !slices.ContainsFunc(messages, func(m *claudeMessage) bool { return byID[m.Parent] != nil }) {
		return messages
	}
	// A link that is absent or broken abandons nothing. Only an edit of the first message shares its parent.
	for i, m := range messages[1:] {
		if byID[m.Parent] == nil && (m.Parent == "" || m.Parent != messages[0].Parent) {
			m.Parent = messages[i].UUID
		}
	}
	last := cmp.Or(byID[leaf], messages[len(messages)-1])
	way := branch(byID, last.UUID, func(m *claudeMessage) string { return m.Parent })
	for _, m := range messages {
		if m.UUID == "" || byID[m.UUID] != nil {
			r.skip(Abandoned, otherBranch, m.line)
		}
	}
	return way
}
