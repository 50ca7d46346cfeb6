//go:build guest && linux

package test

import "testing"

// TestGuestClockStepped needs root, and the guest's clock to itself.
func TestGuestClockStepped(t *testing.T) {
	box := guestBox(t)
	box.Run("sbatch -t 30 --wrap '" + waitFor("go") + "'; sbatch -b now+2hours --wrap 'touch begun'")
	box.Await("squeue -h -S i -o %r", "None\nBeginTime")
	box.Run("date -s '+3 hours'")
	// No command is run meanwhile, so it is the alarm that starts job 2.
	box.Await("ls begun", "begun")
	box.Run("date -s '-3 hours'; sbatch -W --wrap true; touch go")
	box.Await("squeue -h -t all -S i -o %T", "COMPLETED\nCOMPLETED\nCOMPLETED")
}
