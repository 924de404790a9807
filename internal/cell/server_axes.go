package cell

// The server axes say how a model's server dealt with a cell's calls. They are counted only where a spec bears on them.
const (
	CacheShare        = "cache_share"
	FirstTokenSeconds = "first_token_seconds"
)

// ServerAxis reports whether an axis has one of those names. A scene's own check may have one too.
func ServerAxis(axis string) bool { return axis == CacheShare || axis == FirstTokenSeconds }

// OfTheMoment reports whether an axis measures the state of a server or a machine as well as the arm.
// Only plays that were made side by side can be compared on it. fromServer says that it is a server axis.
func OfTheMoment(axis string, fromServer bool) bool { return axis == Seconds || fromServer }

// NeedsSideBySide reports whether two arms can be compared on an axis only if they played at the same time.
// A cost depends on what the server had cached, and one that it reports on that day's price.
func NeedsSideBySide(axis string, fromServer bool) bool {
	return OfTheMoment(axis, fromServer) || axis == Cost
}
