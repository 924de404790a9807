package dialect

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/chat"
)

var errContent = errors.New("is not text or an image with its data or address, and only those are served")

// A partReader reads one part of a message's content. The image has no URL unless the part is one.
type partReader func(json.RawMessage) (text string, image chat.Image, ok bool)

// readContent reads a string, null or a list of parts. The texts of a list are joined by line breaks.
func readContent(raw json.RawMessage, readPart partReader) (m chat.Message, err error) {
	if !Present(raw) || raw[0] == '"' {
		return chat.Message{Content: stringOf(raw)}, nil
	}
	var parts []json.RawMessage
	if json.Unmarshal(raw, &parts) != nil {
		return m, errContent
	}
	var joined strings.Builder
	separator := ""
	for _, part := range parts {
		text, image, ok := readPart(part)
		switch {
		case !ok:
			return m, errContent
		case image.URL != "":
			image.At = joined.Len()
			m.Images = append(m.Images, image)
		default:
			joined.WriteString(separator + text)
			separator = "\n"
		}
	}
	m.Content = joined.String()
	return m, nil
}

// partsOf lists a message's texts and images in order. It leaves out blank texts, which some servers refuse.
func partsOf(m chat.Message, textPart func(string) any, imagePart func(chat.Image) any) (parts []any) {
	from := 0
	sayUpTo := func(to int) {
		text := m.Content[from:to]
		if from > 0 {
			text = strings.TrimPrefix(text, "\n") // readContent put it there
		}
		if !blank(text) {
			parts = append(parts, textPart(text))
		}
		from = to
	}
	for _, image := range m.Images {
		// A harness part may have rewritten the text since the image was placed.
		at := min(max(image.At, from), len(m.Content))
		for at < len(m.Content) && !utf8.RuneStart(m.Content[at]) {
			at++
		}
		sayUpTo(at)
		parts = append(parts, imagePart(image))
	}
	sayUpTo(len(m.Content))
	return parts
}

// contentOf is a message's text, or its list of parts if it has images.
func contentOf(m chat.Message, textPart func(string) any, imagePart func(chat.Image) any) any {
	if len(m.Images) == 0 {
		return m.Content
	}
	return partsOf(m, textPart, imagePart)
}

func textPart(text string) any { return object{"type": "text", "text": text} }

// roleOf takes a client's developer for the system. It gives "" for a role that no dialect has.
func roleOf(role string) string {
	switch role {
	case chat.System, "developer":
		return chat.System
	case chat.User, chat.Assistant, chat.Result:
		return role
	}
	return ""
}
