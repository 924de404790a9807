package compress

import (
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/rank"
)

const (
	queryBytes   = 2000 // of each part of a query
	mostEmbedded = 512  // the newest passages; older ones are found by their words alone
)

var (
	// commonWords say nothing of what a query is about.
	commonWords = setOf(`a about again all also an and any are as at be but by can could did do does for from had
		has have how i if in is it its me my no not now of ok okay on or our please s say said should so t tell
		thank thanks that the their them then there they this to us was we were what when where which who why will
		with would yes you your`)
	// weightyWords mark a failure, a prohibition or a decision.
	weightyWords = setOf(`error errors fail fails failed failure warning denied refused invalid bug panic exception
		must unless because decided decision chose agreed plan todo`)
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// leastWorthFirst orders the passages that can be pruned. Relevance here is to all
// that the user has asked, which changes slowly, so the order mostly holds from turn to turn.
func (v *view) leastWorthFirst(weights profile) []*passage {
	var asked strings.Builder
	for _, m := range v.messages[v.start:] {
		if m.Role == chat.User && counts(m) {
			asked.WriteString(ends(m.Content) + "\n")
		}
	}
	passages := v.prunable()
	scores := relevance(asked.String(), passages)
	for i, p := range passages {
		age := float64(len(v.messages) - p.draft.index)
		// The conversions forbid fused multiplication, which would let processors disagree.
		scores[i] = float64(weights.relevance*scores[i]) +
			float64(weights.recency*(weights.halfLife/(weights.halfLife+age))) +
			float64(weights.structure*structure(p, weights))
	}
	return ranked(passages, scores)
}

func (v *view) prunable() (passages []*passage) {
	for _, d := range v.drafts {
		for _, p := range d.passages {
			if !d.gone() && p.prunable() {
				passages = append(passages, p)
			}
		}
	}
	return passages
}

// structure is a passage's worth, from 0 to 1, by who wrote it, where it stands and what kind of thing it says.
func structure(p *passage, weights profile) float64 {
	worth := 1 - weights.results
	if p.draft.role == chat.Result {
		worth = weights.results
	}
	if all := p.draft.passages; p == all[0] || p == all[len(all)-1] {
		worth += 0.25
	}
	if slices.ContainsFunc(p.words, func(word string) bool { return weightyWords[word] || negations[word] }) {
		worth += 0.75
	}
	return worth / 2
}

func relevance(query string, passages []*passage) []float64 {
	documents := make([][]string, len(passages))
	for i, p := range passages {
		if p.words == nil {
			p.words = rank.Words(p.forms[original])
		}
		documents[i] = p.words
	}
	telling := slices.DeleteFunc(rank.Words(query), func(word string) bool { return commonWords[word] })
	return rank.BM25(telling, documents)
}

// askedFor lists the pruned passages that match the latest turn, best first.
// Those in view are ranked too: if one of them is the answer, nothing need return.
func (v *view) askedFor(similar rank.Similarity) (asked []*passage) {
	query, passages := v.latest(), v.prunable()
	scores := relevance(query, passages)
	if similar != nil && query != "" {
		first := max(len(passages)-mostEmbedded, 0)
		texts := make([]string, len(passages)-first)
		for i, p := range passages[first:] {
			texts[i] = ends(p.forms[original])
		}
		if cosines := similar(query, texts); len(cosines) == len(texts) {
			for i, score := range standOut(cosines) {
				scores[first+i] = max(scores[first+i], score)
			}
		}
	}
	var good []float64
	for i, p := range passages {
		if p.pruned() && scores[i] >= goodMatch {
			asked, good = append(asked, p), append(good, scores[i])
		}
	}
	asked = ranked(asked, good)
	slices.Reverse(asked)
	return asked
}

// standOut scales cosines so that their mean is 0 and the best is 1, since
// embedding models differ in what they give to unrelated texts.
func standOut(cosines []float64) []float64 {
	const noise = 1e-6
	mean, best := 0.0, math.Inf(-1)
	for _, c := range cosines {
		mean, best = mean+c/float64(len(cosines)), max(best, c)
	}
	if spread := best - mean; math.IsNaN(spread) || math.IsInf(spread, 0) || spread < noise {
		return nil
	}
	scores := make([]float64, len(cosines))
	for i, c := range cosines {
		scores[i] = (c - mean) / (best - mean)
	}
	return scores
}

// latest is the user's last turn, and the assistant's last if that came later.
func (v *view) latest() string {
	var parts []string
	for _, m := range slices.Backward(v.messages[v.start:]) {
		if m.Role == chat.User && counts(m) {
			parts = append(parts, ends(m.Content))
			break
		}
		if m.Role == chat.Assistant && parts == nil {
			turn := []string{m.Content}
			for _, c := range m.Calls {
				turn = append(turn, c.Arguments)
			}
			parts = append(parts, ends(strings.Join(turn, " ")))
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// ends keeps both ends of a long text, since a question may come first or last.
func ends(text string) string {
	if len(text) <= queryBytes {
		return text
	}
	return strings.ToValidUTF8(text[:queryBytes/2]+" "+text[len(text)-queryBytes/2:], "")
}
