package sandbox

// Secrets returns a test of whether a path is one that no sandbox may show.
func (h Hidden) Secrets() (isSecret func(path string) bool) {
	v := emptyView(h)
	return func(path string) bool { return v.isSecret(follow(path).end) }
}
