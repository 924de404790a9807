package results

import "iter"

// Cases gives the scene and the id of each case that the Arrow files have a cell of, in those files' order.
// A scene without cases has one, whose id is empty.
func Cases(j *Journal) iter.Seq2[string, string] {
	return func(yield func(scene, id string) bool) {
		pastStop := PastStop(j)
		var last place
		for _, c := range j.cells.sorted() {
			if c.scene == last.scene && c.caseID == last.caseID {
				continue
			}
			key := j.cells.key(c.place)
			if pastStop[key] {
				continue
			}
			last = c.place
			if !yield(key.Scene, key.CaseID) {
				return
			}
		}
	}
}
