package chat

import "encoding/base64"

// An Image is a picture in a message.
type Image struct {
	// URL is a data URL, or a link that is passed on and never fetched.
	URL string
	// Detail is the resolution that a client asked for, if it did.
	Detail string
	// At is how many bytes of the message's text come before it.
	At int
}

// NewImage holds a file's bytes. It comes before its message's text, where models read it best.
func NewImage(mediaType string, data []byte) Image {
	return Image{URL: "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)}
}
