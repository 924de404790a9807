package arm

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/masterwork/masterwork/internal/skill"
)

func TestASkillIsGoodThroughItsLastDay(t *testing.T) {
	lastDay := time.Date(2027, 3, 31, 0, 0, 0, 0, time.UTC)
	a := &Arm{Name: "new", Skills: []*skill.Skill{
		{Document: skill.Document{Name: "dated", Expires: lastDay}}, {Document: skill.Document{Name: "lasting"}},
	}}
	assert.Empty(t, ExpiredSkills(a, lastDay.Add(24*time.Hour-time.Second)))
	if warnings := ExpiredSkills(a, lastDay.Add(24*time.Hour)); assert.Len(t, warnings, 1) {
		assert.Contains(t, warnings[0], "its skill dated expired on 2027-03-31")
	}
}
