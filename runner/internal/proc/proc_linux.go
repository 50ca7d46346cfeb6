package proc

import (
	"bytes"
	"encoding/binary"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Adopts says that after Adopt, orphaned descendants become our children.
const Adopts = true

// tick is USER_HZ, the unit of the times in /proc on every architecture that Go has.
const tick = 10 * time.Millisecond

// Adopt makes this process the subreaper of its descendants.
func Adopt() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// List returns every process. The inode number of its directory serves as its
// token, so that a process that was seen before need not be read again.
func List() []Entry { return list("/proc") }

func list(dir string) []Entry {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	const lengthAt, nameAt = unsafe.Offsetof(unix.Dirent{}.Reclen), unsafe.Offsetof(unix.Dirent{}.Name)
	var entries []Entry
	var buffer [16 << 10]byte
	for {
		n, err := unix.Getdents(fd, buffer[:])
		if err != nil || n == 0 {
			return entries
		}
		for rest := buffer[:n]; len(rest) > 0; rest = rest[binary.NativeEndian.Uint16(rest[lengthAt:]):] {
			if pid := leadingNumber(rest[nameAt:]); pid > 0 {
				entries = append(entries, Entry{int(pid), binary.NativeEndian.Uint64(rest)})
			}
		}
	}
}

// Children lists the children of all of a process's threads. It reports whether
// the kernel could tell, which one built without CONFIG_PROC_CHILDREN cannot.
func Children(process Info) (children []int, told bool) {
	threads := []Entry{{PID: process.PID}}
	if process.Threads != 1 {
		threads = list(path(process.PID, "task"))
	}
	var buffer [512]byte
	for _, thread := range threads {
		name := "task/" + strconv.Itoa(thread.PID) + "/children"
		text := read(process.PID, name, buffer[:])
		told = told || text != nil
		if len(text) > len(buffer)/2 {
			text, _ = os.ReadFile(path(process.PID, name)) // a process that is gone has none
		}
		for child := range bytes.FieldsSeq(text) {
			children = append(children, int(leadingNumber(child)))
		}
	}
	return children, told
}

// Stat describes pid, but for its reads and writes, or reports that it is gone.
func Stat(pid int) (Info, bool) {
	var buffer [1024]byte
	return parseStat(pid, read(pid, "stat", buffer[:]))
}

func parseStat(pid int, line []byte) (Info, bool) {
	// The command's name may hold spaces and brackets. It is the second field.
	fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
	if len(fields) < 32 {
		return Info{}, false
	}
	field := func(n int) int64 { return leadingNumber(fields[n-3]) } // numbered as in proc(5)
	return Info{
		PID: pid, Parent: int(field(4)), Group: int(field(5)), Session: int(field(6)),
		Threads: int(field(20)), Start: uint64(field(22)),
		VM: field(23), RSS: field(24) * int64(os.Getpagesize()), Loading: field(23) != 0 && field(26) == 0,
		IgnoresStop: field(33)&stopBit != 0, HandlesStop: field(34)&stopBit != 0,
		Cost: Cost{
			MajorFaults: field(12) + field(13),
			MinorFaults: field(10) + field(11),
			User:        time.Duration(field(14)+field(16)) * tick,
			System:      time.Duration(field(15)+field(17)) * tick,
		},
	}, true
}

// Traffic returns the bytes that pid has read and written.
func Traffic(pid int) Cost {
	var buffer [512]byte
	return parseTraffic(read(pid, "io", buffer[:]))
}

func parseTraffic(text []byte) Cost {
	return Cost{Read: labelled(text, "rchar:"), Written: labelled(text, "wchar:")}
}

// Measure walks the pages of a process, which takes about 10 ms for each GiB.
func Measure(process Info) Memory {
	var buffer [2048]byte
	text := read(process.PID, "smaps_rollup", buffer[:])
	if len(text) == 0 { // setuid programs hide their pages
		return Memory{process.RSS, process.RSS}
	}
	resident := labelled(text, "\nPss:") << 10
	return Memory{resident, resident + (labelled(text, "\nSwapPss:")-labelled(text, "\nPss_File:"))<<10}
}

// MappedFiles adds up the sizes of the files that pid maps, resident or not.
func MappedFiles(pid int) (size int64) {
	text, _ := os.ReadFile(path(pid, "maps")) // a process that is gone maps none
	for line := range strings.Lines(string(text)) {
		const inodeField = 4
		if fields := strings.Fields(line); len(fields) > inodeField && fields[inodeField] != "0" {
			from, to, _ := strings.Cut(fields[0], "-")
			start, _ := strconv.ParseInt(from, 16, 64) // the kernel wrote them
			end, _ := strconv.ParseInt(to, 16, 64)
			size += end - start
		}
	}
	return size
}

// MarkResource is a limit that children inherit and that Linux has ignored since
// 2.4, so its value can mark a job's processes.
const MarkResource = unix.RLIMIT_LOCKS

// Mark returns pid's soft limit of MarkResource, or 0 for none.
func Mark(pid int) uint64 {
	var buffer [2048]byte
	return uint64(labelled(read(pid, "limits", buffer[:]), "Max file locks"))
}

// Environ returns the environment that pid started with.
func Environ(pid int) []string { return readList(pid, "environ") }

// Argv returns the arguments of pid.
func Argv(pid int) []string { return readList(pid, "cmdline") }

// HasChildren reports whether any child is running or waits to be reaped.
func HasChildren() bool {
	_, err := peek()
	return err == nil
}

// Reap collects a child that has ended, if there is one. Its session is looked
// up only where it is not known.
func Reap(known func(pid int) bool) (Reaped, bool) {
	pid, err := peek()
	if err != nil || pid == 0 {
		return Reaped{}, false
	}
	session := 0
	if !known(pid) {
		session, _ = unix.Getsid(pid)
	}
	// Only root may read a zombie's counters, but reaping adds them to our own.
	before, size := ownTraffic()
	reaped, ok := waitFor(pid)
	after, _ := ownTraffic()
	reaped.Session = session
	reaped.Read, reaped.Written = max(after.Read-before.Read-size, 0), after.Written-before.Written
	return reaped, ok
}

var ownCounters = sync.OnceValues(func() (int, error) {
	return unix.Open("/proc/self/io", unix.O_RDONLY|unix.O_CLOEXEC, 0)
})

// ownTraffic returns our own counters, and the bytes that reading them adds.
func ownTraffic() (Cost, int64) {
	fd, err := ownCounters()
	if err != nil {
		return Cost{}, 0
	}
	var buffer [512]byte
	n, _ := unix.Pread(fd, buffer[:], 0)
	text := buffer[:max(n, 0)]
	return parseTraffic(text), int64(len(text))
}

// peek returns a child that has ended, or 0, and leaves it to be reaped.
func peek() (int, error) {
	var info unix.Siginfo
	err := unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	// The union, which x/sys leaves opaque, is aligned as a pointer.
	child := (*struct {
		_   [3]int32
		_   [0]uintptr
		pid int32
	})(unsafe.Pointer(&info))
	return int(child.pid), err
}

func path(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// read returns the start of one of pid's files, or nothing.
func read(pid int, name string, buffer []byte) []byte {
	fd, err := unix.Open(path(pid, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	n, _ := unix.Read(fd, buffer)
	return buffer[:max(n, 0)]
}

func readList(pid int, name string) []string {
	data, err := os.ReadFile(path(pid, name))
	if err != nil || len(data) == 0 {
		return nil
	}
	return splitNULs(data)
}

// labelled returns the number that follows label in text, or 0.
func labelled(text []byte, label string) int64 {
	_, rest, _ := bytes.Cut(text, []byte(label))
	return leadingNumber(bytes.TrimLeft(rest, " \t"))
}

func leadingNumber(text []byte) (number int64) {
	for _, digit := range text {
		if digit < '0' || digit > '9' {
			break
		}
		number = number*10 + int64(digit-'0')
	}
	return number
}
