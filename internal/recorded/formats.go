package recorded

// A format is one tool's way of writing results. A new one is a file that
// defines it, and a line in formats.
type format struct {
	name  string
	holds func(*file) bool
	read  func(*reading) error

	// The rest may be left out.

	// tabular is set when any tool could have written the file, so its columns
	// may be chosen, and in a folder it gives way to a file of another format.
	tabular bool
	// ownsFolders is set when the folders beside the file are parts of its run.
	ownsFolders bool
	// ownFolders names those that are, when others beside the file may hold other runs.
	ownFolders []string
	// isPart reports whether another file in the folder stands for this one's run.
	isPart func(*file) bool
	// isLog reports whether a path is a large file that a run keeps beside its
	// results. A search of the folder does not open it.
	isLog func(path string) bool
}

// formats are tried in order. A file that none of them holds is read as a table.
var formats = []format{
	inspectFormat,
	promptfooFormat,
	lmEvalFormat,
	journeymanFormat,
	tauFormat,
	tau2Format,
	harborFormat,
	terminalBenchFormat,
	sweBenchFormat,
	deepEvalFormat,
	ownFormat,
	mapFormat,
}

func (f *file) format() format {
	for _, format := range formats {
		if format.holds(f) {
			return format
		}
	}
	return tableFormat
}
