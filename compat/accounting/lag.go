package accounting

import "sloop/compat/job"

// AsOf returns a job as it stood at an earlier time, for accounting that lags. It
// is nil for a job that had not been submitted.
func AsOf(j *job.Job, t job.Time) *job.Job {
	if j.SubmitTime > t && j.Restarts == 0 {
		return nil
	}
	then := j.Clone()
	if j.EndTime > t {
		then.State, then.Completing, then.AttemptEnd, then.EndTime = job.Running, false, "", 0
		then.Reason, then.Exit, then.DerivedExit, then.CancelledBy = "", 0, 0, 0
	}
	if then.EndTime == 0 && (j.Allocation == nil || j.StartTime > t) {
		then.State, then.StartTime, then.Allocation = job.Pending, 0, nil
	}
	then.Steps = nil
	for _, step := range j.Steps {
		switch {
		case step.StartTime > t:
		case step.EndTime > t:
			running := *step
			running.State, running.EndTime, running.Exit, running.Usage = job.Running, 0, 0, job.Usage{}
			then.Steps = append(then.Steps, &running)
		default:
			then.Steps = append(then.Steps, step)
		}
	}
	return then
}
