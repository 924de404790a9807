package ceremony

import (
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/corpus"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Piece is an arm's piece: made already, or due to be made.
type Piece struct {
	Path     string
	Deployed string
	// These three are set when the spec gives a corpus.
	Corpus *corpus.Corpus
	Model  *provider.Model
	Recipe seal.Seal
}

// Load reads a piece's recipe. The piece itself may not exist yet.
func Load(spec specs.Piece) (p *Piece, err error) {
	p = &Piece{Path: spec.File.Path, Deployed: spec.Deployed.Path}
	if spec.Corpus.Path == "" {
		return p, nil
	}
	if filepath.IsLocal(disk.Rel(spec.Corpus.Path, spec.File.Path)) {
		return nil, fault.At(spec.File.Place, "is inside its corpus, and a corpus must not contain a piece").
			Hint("keep the piece in another folder")
	}
	p.Corpus, err = corpus.Load(spec.Corpus.Path)
	if err != nil {
		return nil, fault.Within(spec.Corpus.Place, err)
	}
	p.Model, err = provider.Load(*spec.Model)
	if err != nil {
		return nil, err
	}
	p.Recipe = seal.Seal{
		QuestionSeed: spec.QuestionSeed, SamplingSeed: spec.SamplingSeed,
		Model: p.Model.Name, Params: p.Model.ParamsJSON(), ModelHash: p.Model.Hash,
	}
	if p.Recipe.Model == "" {
		p.Recipe.Model = "unnamed"
	}
	p.Recipe.CorpusHash, p.Recipe.ScriptHash = p.Corpus.Hashes()
	return p, nil
}

// Hash is how the piece is known: by its recipe if it is made here, else by its text.
func (p *Piece) Hash() string {
	if p.Corpus != nil {
		return p.Recipe.Recipe()
	}
	return seal.Hash(p.Bare())
}

// Bare is the piece's text with its seal unchecked, or "" if it cannot be read.
func (p *Piece) Bare() string {
	file, _ := text.Read(p.Path, limit.Text) // Check reports why
	if _, rest, found := strings.Cut(file, "\n---\n"); found && seal.HasHeader(file) {
		file = rest
	}
	return strings.TrimSpace(file)
}

// Due reports whether a ceremony must be held.
func (p *Piece) Due() bool { return p.Corpus != nil && !disk.Exists(p.Path) }

// Exclude refuses a corpus that holds an identity without its header.
func (p *Piece) Exclude(identity, whose string) error {
	const shortest = 24 // a few words may be in a tale by chance
	identity = text.Squeeze(identity)
	if p.Corpus == nil || len(identity) < shortest {
		return nil
	}
	for _, t := range p.Corpus.Tales {
		if strings.Contains(text.Squeeze(t.Text+" "+t.Question), identity) {
			return fault.At(text.Path(t.Path),
				"holds the system text or piece of the arm %s, and no earlier identity may enter a ceremony", whose).
				Hint("take that text out of the corpus")
		}
	}
	return nil
}

// TranscriptOf is where the transcript of a piece lies.
func TranscriptOf(piece string) string {
	return strings.TrimSuffix(piece, filepath.Ext(piece)) + ".transcript.json"
}

// Save writes the transcript, then the piece, so that no piece lacks one.
func (p *Piece) Save(r Result) error {
	if err := disk.WriteJSON(TranscriptOf(p.Path), r.Transcript); err != nil {
		return err
	}
	return disk.Write(p.Path, []byte(r.Piece.Format()))
}

// Read returns the piece at path. A broken seal is a [verdict.Hold].
func Read(path string) (seal.Piece, error) {
	file, err := text.Read(path, limit.Text)
	if err != nil {
		return seal.Piece{}, err
	}
	piece, err := seal.Parse(file)
	if err != nil {
		return piece, hold.Because(verdict.HeldAtSeal, "%s: %v", text.Path(path), err).
			Next("restore the piece from git; a text that someone wrote or edited is an arm's system, not its piece")
	}
	return piece, nil
}

// Check returns the piece if its seal, its recipe and its deployed copy agree.
func (p *Piece) Check() (seal.Piece, error) {
	name := text.Path(p.Path)
	if !disk.Exists(p.Path) {
		return seal.Piece{}, hold.Because(verdict.HeldAtSeal, "the piece %s does not exist", name).
			Next("restore it, or give the piece a corpus so that a ceremony can make it")
	}
	piece, err := Read(p.Path)
	if err != nil {
		return piece, err
	}
	if changed := p.differences(piece.Seal); len(changed) > 0 {
		return piece, hold.Because(verdict.HeldAtSeal, "%s was sealed with a different %s from the one that "+
			"the spec now gives",
			name, strings.Join(changed, " and ")).
			Next("put back what changed; or name a new file for the piece, and the next run makes it; " +
				"or keep this piece by leaving only its file in the spec\n" +
				"only the first resumes a run that has started, as the others make a new arm")
	}
	return piece, p.checkDeployed(piece)
}

func (p *Piece) checkDeployed(piece seal.Piece) error {
	if p.Deployed == "" {
		return nil
	}
	name, deployed := text.Path(p.Path), text.Path(p.Deployed)
	next := "write to " + deployed + " the text that this prints: " + text.Command("seal", "--text", name) +
		"\nor remove deployed, if this arm is not running yet"
	if !disk.Exists(p.Deployed) {
		return hold.Because(verdict.HeldAtSeal, "the deployed copy %s does not exist", deployed).Next(next)
	}
	running, err := text.Read(p.Deployed, limit.Text)
	if err != nil {
		return err
	}
	running = strings.TrimSpace(running)
	if running != piece.Text && running != strings.TrimSpace(piece.Format()) {
		return hold.Because(verdict.HeldAtSeal,
			"the deployed copy %s differs from the piece %s, so the run would measure a text that is not running",
			deployed, name).
			Next(next)
	}
	return nil
}

func (p *Piece) differences(s seal.Seal) (changed []string) {
	if p.Corpus == nil {
		return nil
	}
	note := func(differs bool, what string) {
		if differs {
			changed = append(changed, what)
		}
	}
	note(s.CorpusHash != p.Recipe.CorpusHash, "corpus")
	note(s.ScriptHash != p.Recipe.ScriptHash, "script of questions")
	note(s.QuestionSeed != p.Recipe.QuestionSeed, "question_seed")
	note(s.SamplingSeed != p.Recipe.SamplingSeed, "sampling_seed")
	note(s.ModelHash != p.Recipe.ModelHash, "model")
	return changed
}
