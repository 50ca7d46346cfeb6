package test

import (
	"testing"

	"sloop/test/harness"
)

func TestAProfileServesOnlyItsOwnerInTheService(t *testing.T) {
	t.Parallel()
	s := harness.NewService(t, roomy)
	s.First.Run(`printf '[commands]\nwho-runs = "id -un"\n' >sloop.toml; chmod a+r sloop.toml`)
	const submit = "sbatch -Q -W -o %u --wrap 'who-runs 2>/dev/null || echo none'; cat $(id -un)"
	s.First.Expect(submit, s.First.User.Name)
	s.Second.Expect(submit, "none")
}
