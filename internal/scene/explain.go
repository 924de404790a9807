package scene

// What a person who reads a case needs to know of its scene.

// An Expectation is what one axis looks for in a case.
type Expectation struct {
	Axis  string
	Check string // such as number or rubric
	// Value is the expected answer, or the question that a judge is asked.
	Value string
}

// Expectations has one for each of a scene's text checks and rubrics.
func Expectations(s *Scene, of *Case) (all []Expectation) {
	for _, c := range s.checks {
		switch {
		case c.Rubric != nil:
			all = append(all, Expectation{c.Name, c.Check, c.Rubric.Question})
		case c.text != nil && c.text.expected != nil && c.unfit(of.Row) == nil:
			all = append(all, Expectation{c.Name, c.Check, c.text.expected(of.Row)})
		}
	}
	return all
}

// InputColumns are the columns that may change what an arm is given in a case.
func InputColumns(s *Scene, of *Case) []string {
	p := printer{s, s.ask.columns}
	return without(of.Row.Columns(), func(column string) bool {
		return column != s.History && !p.shapesInput([]string{column})
	})
}

// UnchangedWorkdir is the folder that a scene's cells start from.
// It is "" if there is none, or if its files have changed since the scene was loaded.
func UnchangedWorkdir(s *Scene) string {
	if w, has := s.base.(*workdirSetting); has && w.setup.Unchanged() == nil {
		return s.Workdir.Path
	}
	return ""
}
