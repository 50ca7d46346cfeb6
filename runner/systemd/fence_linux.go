package systemd

import (
	"os"
	"strings"
	"unsafe"

	systemd "github.com/coreos/go-systemd/v22/dbus"
	"golang.org/x/sys/unix"

	"sloop/runner/cgroup"
)

// fence hides all GPUs but those with the given files. systemd can only list
// what is allowed, so every other kind of device is listed.
func fence(files []string) []systemd.Property {
	type allowance struct{ Device, Access string }
	drivers, _ := os.ReadFile("/proc/devices") // without it, the policy still allows /dev/null and its like
	var allowed []allowance
	for _, device := range append(otherDevices(string(drivers)), files...) {
		allowed = append(allowed, allowance{device, "rwm"})
	}
	return []systemd.Property{property("DevicePolicy", "closed"), property("DeviceAllow", allowed)}
}

// otherDevices names, from the text of /proc/devices, all devices but the GPUs themselves.
func otherDevices(drivers string) []string {
	devices := []string{"block-*", "/dev/nvidiactl", "/dev/nvidia-modeset"}
	characters, _, _ := strings.Cut(drivers, "Block devices:")
	for line := range strings.Lines(characters) {
		const nvidiaMajor = "195" // under several names
		fields := strings.Fields(line)
		if len(fields) == 2 && fields[0] != "Character" && fields[0] != nvidiaMajor && fields[1] != "nvidia-caps" && fields[1] != "drm" {
			devices = append(devices, "char-"+fields[1])
		}
	}
	return devices
}

// isFenced asks the kernel whether a device filter is attached to a cgroup.
// systemd only logs its failure to attach one, as in most containers.
func isFenced(dir cgroup.Dir) bool {
	file, err := os.Open(string(dir))
	if err != nil {
		return false
	}
	defer file.Close()
	query := struct { // of union bpf_attr, with room for all that newer kernels answer
		target, attachType, _, _ uint32
		_                        uint64
		count                    uint32
		_                        [9]uint32
	}{target: uint32(file.Fd()), attachType: unix.BPF_CGROUP_DEVICE}
	_, _, errno := unix.Syscall(unix.SYS_BPF, unix.BPF_PROG_QUERY, uintptr(unsafe.Pointer(&query)), unsafe.Sizeof(query))
	return errno == 0 && query.count > 0
}
