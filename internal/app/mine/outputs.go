package mine

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// checkOutputs refuses, before anything is read, to write where something could be lost.
func checkOutputs(opt Options) error {
	if opt.Out == "" {
		example := text.Command(slices.Concat([]string{"mine"}, opt.Paths, []string{"--output", "mined"})...)
		return fault.New("--output is missing").Hint("name a folder for the results, as in: %s", example)
	}
	if info, err := os.Stat(opt.Out); err == nil && !info.IsDir() {
		return fault.At("--output", "%s is a file", opt.Out).Hint("name a folder")
	}
	for _, name := range []string{EventsFile, CardsFile, SummaryFile} {
		path := filepath.Join(opt.Out, name)
		if err := outside("--output", path, opt.Paths); err != nil {
			return err
		}
		if opt.Cases != "" && disk.Abs(opt.Cases) == disk.Abs(path) {
			return fault.At("--cases", "%s is a file that masterwork "+
				"mine writes itself", opt.Cases).Hint("choose another name")
		}
	}
	// A run's folder has an events.arrow too.
	foreign := disk.Exists(filepath.Join(opt.Out, EventsFile)) && !disk.Exists(filepath.Join(opt.Out, CardsFile)) ||
		disk.Exists(filepath.Join(opt.Out, "record.json")) ||
		!absentOrBegins(filepath.Join(opt.Out, CardsFile), cardsTitle) ||
		!absentOrBegins(filepath.Join(opt.Out, SummaryFile), "{\n  \"format\":")
	if foreign {
		return fault.At("--output", "%s holds a run, or an %s, %s or %s that mine did not write",
			opt.Out, EventsFile, CardsFile, SummaryFile).Hint("name a new folder")
	}
	if opt.Cases == "" {
		return nil
	}
	if !slices.Contains(caseEndings, strings.ToLower(filepath.Ext(opt.Cases))) {
		return fault.At("--cases", "%s is not a file type for cases", opt.Cases).
			Hint("end its name in one of %s", strings.Join(caseEndings, ", "))
	}
	if _, err := os.Lstat(opt.Cases); err == nil {
		return casesExist(opt.Cases)
	}
	return outside("--cases", opt.Cases, opt.Paths)
}

func casesExist(path string) error {
	return fault.At("--cases", "%s exists, and may have been edited", path).
		Hint("choose another name, or delete it first")
}

// outside compares files and not their names, so neither a link nor another spelling gets past it.
func outside(flag, output string, inputs []string) error {
	for _, input := range inputs {
		read, err := os.Stat(input)
		if err != nil {
			continue // the reading reports it
		}
		for at, below := disk.Abs(output), ""; at != below; at, below = filepath.Dir(at), at {
			if info, err := os.Stat(at); err == nil && os.SameFile(read, info) {
				return fault.At(flag, "%s would be written in or over %q, which is only to be read", output, input).
					Hint("write somewhere else, or name only the histories inside it")
			}
		}
	}
	return nil
}

func absentOrBegins(path, prefix string) bool {
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	head := make([]byte, len(prefix))
	_, err = io.ReadFull(f, head)
	return err == nil && string(head) == prefix
}
