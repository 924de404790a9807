package cell

import "github.com/masterwork/masterwork/internal/chat"

// ImageTokens is what an image is taken to cost until that is measured. Servers count from about a hundred
// tokens to several thousand.
const ImageTokens = 1600

// ImageSize is the bytes of text that take as many tokens.
const ImageSize = 4 * ImageTokens

// Images are those of one job. They are read only when its scene is entered.
type Images struct {
	Count int
	// Encode gives them as a model is sent them.
	Encode func() []chat.Image
	// Copy writes them where no other cell will look, and returns their absolute paths.
	// It is nil in a scene without images.
	Copy func() ([]string, error)
}

// Encoded are the images as a model is sent them, if there are any.
func (i Images) Encoded() []chat.Image {
	if i.Encode == nil {
		return nil
	}
	return i.Encode()
}

// Copied are the paths of fresh copies. They are nil only in a scene without images.
func (i Images) Copied() ([]string, error) {
	if i.Copy == nil {
		return nil, nil
	}
	return i.Copy()
}
