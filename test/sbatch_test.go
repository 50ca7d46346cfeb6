package test

import (
	"strings"
	"testing"

	"sloop/test/harness"
)

func TestRootSubmitsAsAnotherUser(t *testing.T) {
	t.Parallel()
	service := harness.NewService(t, "")
	name := service.First.User.Name
	service.Root.Expect(`sbatch -Q --wait --uid=`+name+` -o got --wrap 'id -un'; cat got; sacct -anXP -o User`, name+"\n"+name)
	if result := service.Root.Try(`sbatch --uid=no-such-user --wrap true`); result.Status == 0 || !strings.Contains(result.Stderr, "Invalid --uid") {
		t.Errorf("got %+v", result)
	}
}
