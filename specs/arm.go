package specs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
)

// An Arm is one version of the agent under test. It has one of Model, Command, HTTP,
// Recorded and Produce, unless it leaves that to its Ref.
type Arm struct {
	Name, Place string
	Dir         string // where its programs run
	Ref         string
	System      File
	Piece       *Piece
	// Version is the user's name for all that masterwork cannot see of the arm.
	// [Load] takes the model's, if only that has one.
	Version string

	// Kind is the spec's field that says how the arm is played, such as "command", and Value is that field's text.
	// The kinds that have fields of their own below are known by those, and need neither.
	Kind, Value string

	Model    *Model
	User     string
	Examples File
	Harness  Harness
	// Skills are folders that each hold a SKILL.md. SkillsDir is where a Command gets them.
	Skills    []File
	SkillsDir string

	Command []string
	Files   []string
	Output  string
	// Through is the model that Command's own calls go to.
	Through *Model
	// Overlay has the files that are laid over a cell's workdir or sandbox, by the names that they take there.
	Overlay map[string]File
	Sandbox *Sandbox
	// HTTP is the service that plays the arm.
	HTTP *HTTP
	// MCP are the servers whose tools the arm has in every scene.
	MCP []MCPServer
	// Price is for the tokens that the arm reports.
	Price *Price
	// Env is added to the environment of Command or Produce, and is part of the arm's identity.
	// RefEnv is added last, and is not: a run sets it, to lead paths into the copy of the arm's Ref.
	Env, RefEnv map[string]string

	Recorded File
	Produce  []string
	Select   Select
}

// A Select picks one arm's scores from recorded results.
type Select struct {
	Arm, Scorer string
	Columns     map[string]string
}

// A Piece says where an identity text lies, and how to make it.
type Piece struct {
	File, Corpus, Deployed     File
	Model                      *Model // nil when there is no Corpus
	QuestionSeed, SamplingSeed int
}

func readArms(n node) (arms []Arm) {
	var names []string
	for _, child := range n.named() {
		names = append(names, child.name)
		if arm := readArm(child); arm.Name == Incumbent {
			arms = slices.Insert(arms, 0, arm)
		} else {
			arms = append(arms, arm)
		}
	}
	if !slices.Contains(names, Incumbent) {
		hint := "give that name to the version in use; the others are compared with it"
		if near := text.Closest(Incumbent, names); near != "" {
			hint = fmt.Sprintf("did you mean %q where it says %q?", Incumbent, near)
		}
		n.mistake("has no arm named %s", Incumbent).hint("%s", hint)
	}
	return arms
}

var inputPlaceholder = regexp.MustCompile(`\{\{\s*input\s*\}\}`)

// kindsInWords has the kinds whose field does not read well in a sentence.
var kindsInWords = map[string]string{"model": "a model", "command": "a command"}

func readArm(n node) Arm {
	a := Arm{
		Name:     n.name,
		Place:    n.place(),
		Dir:      filepath.Dir(n.src.path),
		Ref:      n.get("ref").text(),
		System:   n.get("system").file(),
		Model:    readModelOf(n, n.get("model")),
		Version:  n.get("version").text(),
		User:     inputPlaceholder.ReplaceAllString(n.get("user").text(), "{{input}}"),
		Examples: n.get("examples").file(),
		Harness:  readHarness(n.get("harness")),
		Command:  n.get("command").argv(),
		Output:   n.get("output").text(),
		Recorded: n.get("recorded").file(),
		Produce:  n.get("produce").argv(),
		Select:   readSelect(n.get("select")),
		MCP:      readMCP(n.get("mcp")),
	}
	if a.Model != nil {
		a.Version = cmp.Or(a.Version, a.Model.Version)
	} else {
		a.Files = n.get("files").paths()
		a.Env = readEnv(n.get("env"))
	}
	readCommand(n, &a)
	readHTTP(n, &a)
	readSkills(n, &a)
	defines := func(field node) bool { return field.name != "ref" && field.name != "version" }
	if a.Ref != "" && !slices.ContainsFunc(n.fields(), defines) {
		return a
	}
	if kind := n.oneOf(armKinds().names...); kind.exists() {
		a.Kind = kind.name
		a.Value = kind.text()
		refuseArmMisfits(n, a.Kind)
	}
	if a.Kind == "produce" {
		checkProduce(n, strings.Join(a.Produce, " "))
	}
	if user := n.get("user"); user.exists() && !strings.Contains(a.User, "{{input}}") {
		user.mistake("does not contain {{input}}, so the model would never see the question").
			hint(`write it as "Answer briefly: {{input}}"`)
	}
	if piece := n.get("piece"); piece.exists() {
		n.without("beside a piece, which is the system text", "system")
		a.Piece = readPiece(piece, cmp.Or(a.Model, ifOneModel(a.Through)))
	}
	return a
}

// refuseArmMisfits refuses the fields that would do nothing beside the arm's kind.
func refuseArmMisfits(arm node, kind string) {
	why := "beside " + cmp.Or(kindsInWords[kind], kind)
	for _, name := range armKinds().misfits(kind) {
		if field := arm.get(name); field.exists() && name == "sandbox" {
			field.mistake("has no meaning %s", why).hint("remove it; to confine an MCP server, write it on that server")
		} else {
			arm.without(why, name)
		}
	}
}

func readSelect(n node) Select {
	s := Select{Arm: n.get("arm").text(), Scorer: n.get("scorer").text(), Columns: map[string]string{}}
	for _, column := range n.get("columns").fields() {
		s.Columns[column.name] = column.text()
	}
	return s
}

func checkProduce(arm node, words string) {
	produce := arm.get("produce")
	if !strings.Contains(words, "{{out}}") {
		produce.mistake("does not contain {{out}}").hint("pass it as the file or folder to which the results go")
	}
	hasText := arm.get("system").exists() || arm.get("piece").exists()
	if hasText && !strings.Contains(words, "{{system_file}}") {
		produce.mistake("does not contain {{system_file}}, so the arm's text would never be used").
			hint("pass it as the file of the system prompt")
	}
}

func readPiece(n node, armModel *Model) *Piece {
	p := &Piece{
		File:         n.get("file").file(),
		Corpus:       n.get("corpus").file(),
		Deployed:     n.get("deployed").file(),
		QuestionSeed: n.get("question_seed").intOr(1),
		SamplingSeed: n.get("sampling_seed").intOr(1),
	}
	if p.Corpus.Path == "" {
		n.without("without a corpus", "model", "question_seed", "sampling_seed")
		return p
	}
	p.Model = cmp.Or(readModel(n.get("model")), armModel)
	if p.Model == nil {
		n.get("model").mistake("is missing, and only a model can hold a ceremony").
			hint("name the model that writes the piece")
	}
	return p
}
