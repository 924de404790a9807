package play

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAnUnchangedCommitNamesABuild(t *testing.T) {
	for _, c := range []struct{ version, revision, modified, want string }{
		{"v1.2.0", "", "", "v1.2.0"},
		{"v0.0.0-20260101-abc", "abc", "false", "v0.0.0-20260101-abc"},
		{"(devel)", "abc", "false", "abc"},
		{"v0.0.0-20260101-abc+dirty", "abc", "true", ""},
		{"(devel)", "abc", "true", ""},
		{"(devel)", "", "", ""},
		{"", "", "", ""},
	} {
		info := &debug.BuildInfo{
			Main:     debug.Module{Version: c.version},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}},
		}
		assert.Equal(t, c.want, sourceOf(info), c)
	}
}
