package supervise

import (
	"sloop/compat/job"
	"sloop/spool/supervise/standin"
	"sloop/spool/wire"
)

func (a *attempt) admitParked() {
	parked := a.parked
	a.parked = nil
	for _, v := range parked {
		a.onVisit(v, a.component(subject(&v.visit)))
	}
}

func (a *attempt) onVisit(v *visitor, c *component) {
	switch visit := &v.visit; {
	case a.phase == starting && len(a.parked) < maxWaitingSteps:
		a.parked = append(a.parked, v)
	case visit.Measure != 0:
		answer(v, &wire.Measurement{Steps: a.measure(c)})
	case visit.Modules != 0:
		if a.setting.Site.Modules == nil {
			a.noteNoModules()
		}
		answer(v, a.describe())
	case a.phase != running:
		v.refuse(job.ErrAlreadyDone)
	case visit.Describe != 0:
		answer(v, a.describe())
	case visit.Stop != nil && a.batch != nil:
		a.stopByGuard(visit.Stop)
		answer(v, a.describe())
	case visit.Stop != nil:
		v.refuse(job.ErrDisabled)
	case visit.Hold != 0:
		a.onHold(v)
	case visit.Step != nil:
		a.onStepRequest(v, c)
	case visit.Attach != nil:
		a.onAttach(v, c)
	}
}

func (a *attempt) describe() *wire.Description {
	return &wire.Description{
		Components: a.presentJobs(), Setting: a.setting, Environment: append(a.spoolEntries(), a.commands().Entry()),
		Places: a.places, Path: a.standIns.Path(a.spool, standin.Node{}),
	}
}
