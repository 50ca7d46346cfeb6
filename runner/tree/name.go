package tree

import "os"

// Name sets what ps and top call this process, where the system lets it. One that
// was started as /proc/self/exe is otherwise "exe".
func Name(name string) {
	if comm, err := os.OpenFile("/proc/self/comm", os.O_WRONLY, 0); err == nil {
		_, _ = comm.WriteString(name) // the name is only for show
		comm.Close()
	}
}
