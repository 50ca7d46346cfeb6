package dispatch

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// alarm rings at a time of the wall clock. Go's own timers count elapsed time,
// and would be late after the host has slept or its clock was stepped.
type alarm struct {
	fd   int
	file *os.File
}

func newAlarm() (*alarm, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_REALTIME, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("timerfd_create", err)
	}
	return &alarm{fd, os.NewFile(uintptr(fd), "alarm")}, nil
}

func (a *alarm) set(at time.Time) error {
	value, err := unix.TimeToTimespec(at)
	if err != nil {
		return err
	}
	return unix.TimerfdSettime(a.fd, unix.TFD_TIMER_ABSTIME, &unix.ItimerSpec{Value: value}, nil)
}

func (a *alarm) wait() error {
	var rings [8]byte
	_, err := a.file.Read(rings[:])
	return err
}
