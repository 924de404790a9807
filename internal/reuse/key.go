// Package reuse finds the plays and labels that earlier runs have paid for.
//
// The store is the journals themselves. A play or a label that may be reused has a [cell.Receipt] there, with
// the hash of all that shaped it. Beside each journal lies an index of those, which is made again if it is lost.
// Start with [Open].
package reuse

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
)

// A Key is the hash of all that shapes a play or a label.
type Key [16]byte

func keyOf(parts ...string) Key {
	sum := seal.Sum(parts...)
	return Key(sum[:len(Key{})])
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

func parseKey(spelt string) (Key, bool) {
	raw, err := hex.DecodeString(spelt)
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, false
	}
	return Key(raw), true
}

// Reusable reports whether masterwork can tell that an arm is the one that made a stored play.
func Reusable(a *arm.Arm) bool {
	traits := a.Traits()
	return !traits.Simulated && !traits.Recorded && !a.Unversioned()
}

// JudgeReusable is the same for a judge, which may be nil. People's labels are never reused.
func JudgeReusable(j *plan.Judge) bool { return j != nil && j.Model != nil && isKnown(j.Model) }

func isKnown(m *provider.Model) bool { return !m.Simulated() && (m.Launch == nil || m.Version != "") }

// isRepeatable reports whether a scene would answer an arm today as it did in a stored play.
// A server that outlasts a cell may hold another state by now.
func isRepeatable(s *scene.Scene) bool {
	needs := s.Needs()
	return (needs.User == nil || isKnown(needs.User)) && !slices.ContainsFunc(needs.Servers, (*mcp.Server).SharesState)
}

// PlayKey is that of one of a plan's arms on a task. ok is false if the play cannot be reused.
func PlayKey(p *plan.Plan, n int, task plan.Task) (key Key, ok bool) {
	a := p.Arms[n]
	if !Reusable(a) || !isRepeatable(task.Scene) {
		return key, false
	}
	reach, err := task.Scene.Reach(task.Case)
	// Two arms that are alike are there to show the noise, so they must not share one draw.
	twins := 0
	for _, earlier := range p.Arms[:n] {
		if earlier.Hash == a.Hash && earlier.Pinned() == a.Pinned() {
			twins++
		}
	}
	// The hash knows a piece by its recipe, and not by its text.
	piece := ""
	if a.Piece != nil {
		piece = a.System
	}
	own := []string{"play", a.Hash, a.Pinned(), piece, fmt.Sprint(twins, task.Seed, p.Spec.Timeout)}
	if a.DoneCheck != "" {
		// The scene's checks say which files are put back for it, so they shape the play too.
		own = append(own, a.DoneCheck, task.Scene.Hashes.Axes)
	}
	return keyOf(slices.Concat(own, a.HiddenSkills, reach)...), err == nil
}

// LabelKey is that of what a judge is asked. images are the names of those that it may be shown.
func LabelKey(j *plan.Judge, item judge.Item, images []string) Key {
	return keyOf("label", j.Hash, item.Rubric.Hash, item.Draw, fmt.Sprintf("%q", item.Fields), seal.Hash(images...))
}

// PlayReceipt is that of a play which an arm has just made.
func PlayReceipt(key Key, a *arm.Arm) *cell.Receipt {
	var model string
	switch m := a.Needs().Model; {
	case m == nil:
		model = a.Hash[:16]
	case a.Traits().Proxied:
		// Each call adds the name that it asked for.
		model = serverOf(m)
	default:
		model = serverOf(m) + m.Name
	}
	return newReceipt(key, model, a.Rates())
}

// LabelReceipt is that of a label which a judge has just given.
func LabelReceipt(key Key, j *plan.Judge) *cell.Receipt {
	return newReceipt(key, serverOf(j.Model)+j.Model.Name, chat.Rates{})
}

func newReceipt(key Key, model string, rates chat.Rates) *cell.Receipt {
	now := time.Now().UTC().Truncate(time.Millisecond)
	return &cell.Receipt{Key: key.String(), Date: now, Model: model, Price: priceOf(rates)}
}

// serverOf leaves out a hosted model's params, so that one arm's reply speaks for another's that shares its model.
// It has the headers, since a gateway may route by them.
func serverOf(m *provider.Model) string {
	if m.Launch != nil {
		return m.Hash[:16] + " "
	}
	return seal.Hash(m.Endpoint, fmt.Sprintf("%q %q", m.Headers, m.HeadersEnv))[:16] + " "
}

func priceOf(rates chat.Rates) string {
	if !rates.Set() {
		return ""
	}
	spelt, _ := json.Marshal(rates) // numbers encode
	return seal.Hash(string(spelt))[:16]
}

// Served has the name under which each model answered.
type Served map[string]string

// ServedIn gives the names in a play that has a receipt.
func ServedIn(play *cell.Play) Served {
	served := Served{}
	if user := cell.UserOf(play); user != nil && user.Served != "" {
		served["user "+user.Model] = user.Served
	}
	if play.Through == nil {
		maps.Copy(served, servedAs(play.Receipt, play.Served))
		return served
	}
	for _, use := range play.Through.Models {
		if use.Served != "" {
			served[play.Receipt.Model+use.Asked] = use.Served
		}
	}
	return served
}

// ServedInLabel is the same for a label.
func ServedInLabel(label *cell.Label) Served { return servedAs(label.Receipt, label.Served) }

func servedAs(r *cell.Receipt, name string) Served {
	if name == "" {
		return nil
	}
	return Served{r.Model: name}
}
