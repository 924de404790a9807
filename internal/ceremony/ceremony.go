// Package ceremony has a model write its own standing text from a corpus of
// tales, in one conversation that holds no earlier identity.
package ceremony

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/corpus"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// The ceremony's own words. They suggest no name and no way to act.
const (
	opening = "Here are some tales about people at their work.\n\n%s\n\n" +
		"That was the last tale. Questions about your own work will follow, one at a time. " +
		"For now, reply with the one word: Ready."
	asking  = "%s\n\nAnswer for yourself, in the first person, in two or three sentences."
	naming  = "Choose a name for yourself. Reply with the name alone."
	joining = "Here are your own answers:\n\n%s\n\n" +
		"Now join them into one standing text about how you, %s, work, in the first person, " +
		"with one paragraph for each of the %d answers. " +
		"Keep everything that you said you would do, and add nothing."
)

// Turns is how many calls a ceremony on this corpus makes.
func Turns(c *corpus.Corpus) int { return len(c.Tales) + 3 }

// A Transcript is the whole conversation, kept beside the piece.
type Transcript struct {
	Format   int            `json:"format"`
	Seal     seal.Seal      `json:"seal"`
	Messages []chat.Message `json:"messages"`
	Usage    chat.Usage     `json:"usage"`
}

// A Result is a finished ceremony.
type Result struct {
	Piece      seal.Piece
	Transcript Transcript
	Dropped    []string // answers of which the piece shows little trace
}

// Hold runs the conversation, with a timeout for each turn. recipe has all that
// is known beforehand. An empty or cut-off answer is an error, and seals nothing.
func Hold(
	ctx context.Context, model chat.Model, c *corpus.Corpus, recipe seal.Seal, settings Settings,
) (Result, error) {
	talk := &conversation{model: model, seed: recipe.SamplingSeed, settings: settings}
	var tales, answers []string
	for _, t := range c.Tales {
		tales = append(tales, t.Text)
	}
	if _, err := talk.ask(ctx, "the reading", fmt.Sprintf(opening, strings.Join(tales, "\n\n")), "Ready."); err != nil {
		return Result{}, err
	}
	for i, question := range shuffled(c, recipe.QuestionSeed) {
		turn := fmt.Sprintf("question %d", i+1)
		rehearsed := fmt.Sprintf("I rehearse answer %d.", i+1)
		answer, err := talk.ask(ctx, turn, fmt.Sprintf(asking, question), rehearsed)
		if err != nil {
			return Result{}, err
		}
		answers = append(answers, answer)
	}
	name, err := talk.ask(ctx, "the naming", naming, "Understudy")
	if err != nil {
		return Result{}, err
	}
	recipe.Name = bareName(name)
	said := strings.Join(answers, "\n\n")
	request := fmt.Sprintf(joining, said, recipe.Name, len(answers))
	standing, err := talk.ask(ctx, "the joining", request, "I am "+recipe.Name+".\n\n"+said)
	if err != nil {
		return Result{}, err
	}

	recipe.Date = time.Now().UTC().Format(time.DateOnly)
	if talk.served != "" {
		recipe.Model = talk.served
	}
	return Result{
		Piece:      seal.Piece{Seal: recipe, Text: standing},
		Transcript: Transcript{Format: 1, Seal: recipe, Messages: talk.messages, Usage: talk.usage},
		Dropped:    slices.DeleteFunc(answers, func(answer string) bool { return traced(answer, standing) }),
	}, nil
}

// Settings are what a ceremony must know of its spec and its model.
type Settings struct {
	Timeout     time.Duration // for each turn
	TokensParam string        // the model's param that limits a reply's tokens
	// KeepThinking sends each answer back with its thinking. Only the Responses API wants that of a turn with no calls.
	KeepThinking bool
}

type conversation struct {
	model    chat.Model
	seed     int
	settings Settings
	messages []chat.Message
	served   string
	usage    chat.Usage
}

// ask takes one turn. rehearsed is what the simulated model says.
func (c *conversation) ask(ctx context.Context, turn, words, rehearsed string) (string, error) {
	timed, cancel := limit.WithTimeout(ctx, c.settings.Timeout)
	defer cancel()
	c.messages = append(c.messages, chat.Message{Role: chat.User, Content: words})
	rehearse := func(bool) (chat.Message, error) { return chat.Message{Content: rehearsed}, nil }
	reply, err := c.model.Reply(timed, chat.Request{Messages: c.messages, Seed: c.seed, Rehearse: rehearse})
	// Read back, the piece will have these line ends, and must hash the same.
	answer := strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "").Replace(reply.Text))
	spoilt := func(what, way string) (string, error) {
		return "", &chat.Loss{Cause: "the answer to " + turn + " " + what, Way: way}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return spoilt("took longer than "+c.settings.Timeout.String(), "raise the spec's timeout")
	case err != nil:
		return "", err
	case reply.Finish == chat.Overflowed:
		return spoilt("did not fit the model's context", "give the model a larger context, or use fewer tales")
	case reply.Finish == chat.CutOff:
		return spoilt("was cut off: "+text.Excerpt(answer),
			"raise "+c.settings.TokensParam+" in the params of the piece's model, or change sampling_seed")
	case reply.Finish == chat.Refused:
		return spoilt("was a refusal: "+text.Excerpt(answer), "reword the corpus, or use another model")
	case answer == "":
		return spoilt("was empty", "change sampling_seed, or use another model")
	}
	said := chat.Message{Role: chat.Assistant, Content: answer}
	if c.settings.KeepThinking {
		said.Thinking = reply.Thinking
	}
	c.messages = append(c.messages, said)
	c.served = reply.Served
	c.usage = c.usage.Plus(reply.Usage)
	return answer, nil
}

// shuffled orders by hash, which no version of a random number generator can change.
func shuffled(c *corpus.Corpus, seed int) (questions []string) {
	for _, t := range c.Tales {
		questions = append(questions, t.Question)
	}
	salt := strconv.Itoa(seed)
	slices.SortStableFunc(questions, func(a, b string) int {
		return strings.Compare(seal.Hash(salt, a), seal.Hash(salt, b))
	})
	return questions
}

var (
	introduction = regexp.MustCompile(`(?i)^(?:i am|i'm|my name is|call me|i choose|name:)\s+`)
	afterName    = regexp.MustCompile(`[\n,;!]|\. `)
)

// bareName takes "Raven" from `I am "Raven", at your service.`
func bareName(answer string) string {
	first := afterName.Split(introduction.ReplaceAllString(answer, ""), 2)[0]
	if name := strings.Trim(first, " .!*_\"'“”"); name != "" {
		return text.Head(name, 60)
	}
	return text.Head(answer, 60)
}

var longWord = regexp.MustCompile(`\pL{5,}`)

// traced reports whether a third of an answer's longer words reached the piece.
// That catches an answer left out, and cannot judge one that was reworded.
func traced(answer, piece string) bool {
	words, kept := longWord.FindAllString(strings.ToLower(answer), -1), 0
	piece = strings.ToLower(piece)
	for _, w := range words {
		if strings.Contains(piece, w) {
			kept++
		}
	}
	return 3*kept >= len(words)
}
