package dispatch

import "time"

// alarm rings at a time. If the host sleeps meanwhile, it is late until the next event.
type alarm struct{ timer *time.Timer }

func newAlarm() (*alarm, error) {
	timer := time.NewTimer(time.Hour)
	timer.Stop()
	return &alarm{timer}, nil
}

func (a *alarm) set(at time.Time) error {
	a.timer.Reset(time.Until(at))
	return nil
}

func (a *alarm) wait() error {
	<-a.timer.C
	return nil
}
