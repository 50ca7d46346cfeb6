package test

import (
	"testing"

	"sloop/test/harness"
)

const twoAccounts = "[[accounts]]\nname = \"course\"\n[[accounts]]\nname = \"staff\"\n[[users]]\nname = [\"nobody\", \"daemon\"]\n"

func TestCoordinatorsAndOperatorsAdministerOnlyTheirPart(t *testing.T) {
	t.Parallel()
	s := harness.NewService(t, twoAccounts)
	student, assistant := s.First, s.Second
	const denied = "Access/permission denied"
	student.Run("sbatch -H -A course --wrap true; sbatch -H -A staff --wrap true")
	expectRefusal(assistant, "sacctmgr -i modify user nobody account=course set MaxJobs=1", denied)

	s.Root.Run("sacctmgr -i add coordinator daemon account=course")
	assistant.Run("sacctmgr -i modify user nobody account=course set MaxJobs=1 && sacctmgr -i add account team parent=course && scancel 1")
	for _, beyond := range []string{
		"modify user nobody account=staff set MaxJobs=1", "modify account course set GrpJobs=9", "modify account team set parent=staff",
		"add qos mine", "add coordinator daemon account=staff", "modify user daemon set AdminLevel=Operator", "modify account course set RawUsage=0",
	} {
		expectRefusal(assistant, "sacctmgr -i "+beyond, denied)
	}
	expectRefusal(assistant, "scancel 2", denied)

	s.Root.Run("sacctmgr -i modify user daemon set AdminLevel=Operator; sbatch -H --wrap true")
	assistant.Run("sacctmgr -i add qos mine && sacctmgr -i modify account course set RawUsage=0")
	expectRefusal(assistant, "sacctmgr -i modify user daemon set AdminLevel=Administrator", denied)
	expectRefusal(assistant, "scontrol update PartitionName=main State=DOWN", "Invalid user id")
	expectRefusal(assistant, "scontrol update JobId=2 StdOut=/tmp/elsewhere", "")
	expectRefusal(assistant, "scancel 3", denied)
	assistant.Expect("scancel 2; squeue -h -o %i", "3")
	s.Root.Run("scancel 3")
}
