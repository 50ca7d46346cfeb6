package tree

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// Name sets what ps and top call this process, where the system lets it. One that
// was started as /proc/self/exe is otherwise "exe".
func Name(name string) {
	if comm, err := os.OpenFile("/proc/self/comm", os.O_WRONLY, 0); err == nil {
		_, _ = comm.WriteString(name) // the name is only for show
		comm.Close()
	}
}

// AncestorNamed returns the Name of the nearest ancestor whose name has a prefix, or "".
func AncestorNamed(prefix string) string {
	var buffer [128]byte
	for pid := strconv.Itoa(os.Getppid()); pid != "0"; {
		// Every command does this, so it spares itself a File.
		fd, err := syscall.Open("/proc/"+pid+"/stat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err != nil {
			return ""
		}
		n, _ := syscall.Read(fd, buffer[:]) // a process that has gone gives nothing
		syscall.Close(fd)
		// The line begins "PID (NAME) STATE PARENT".
		_, line, _ := bytes.Cut(buffer[:max(n, 0)], []byte("("))
		end := bytes.LastIndexByte(line, ')')
		fields := bytes.Fields(line[end+1:])
		switch {
		case end < 0 || len(fields) < 2:
			return ""
		case bytes.HasPrefix(line, []byte(prefix)):
			return string(line[:end])
		}
		pid = string(fields[1])
	}
	return ""
}
