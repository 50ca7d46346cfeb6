package allocate

import (
	"os"
	"os/signal"
	"syscall"
)

// CatchSignals sends to signals those that srun and salloc act on. Under nohup,
// a hang-up stays ignored.
func CatchSignals(signals chan<- os.Signal) {
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
}
