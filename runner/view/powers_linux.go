package view

import (
	"os"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Attributes start a process in a new mount namespace, with the power to change it
// and, if asked, to make networks. Owner is its user, or nil for ours.
//
// Anyone but root gets a user namespace too, in which only their own ids exist.
// That is so even where root starts them: a user who may mount must not be able to
// run setuid programs.
func Attributes(owner *syscall.Credential, networks bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNS, Credential: owner}
	uid, gids := uint32(os.Geteuid()), []uint32{uint32(os.Getegid())}
	if owner != nil {
		uid, gids = owner.Uid, append([]uint32{owner.Gid}, owner.Groups...)
	}
	if uid == 0 {
		return attributes
	}
	attributes.Cloneflags |= unix.CLONE_NEWUSER
	attributes.UidMappings, attributes.GidMappings = unchanged(uid), unchanged(gids...)
	attributes.GidMappingsEnableSetgroups = owner != nil
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN}
	if networks {
		attributes.AmbientCaps = append(attributes.AmbientCaps, unix.CAP_NET_ADMIN)
	}
	return attributes
}

func unchanged(ids ...uint32) (mappings []syscall.SysProcIDMap) {
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		mappings = append(mappings, syscall.SysProcIDMap{ContainerID: int(id), HostID: int(id), Size: 1})
	}
	return mappings
}

// DropPowers keeps those that Attributes gave from the programs that this goroutine starts.
func DropPowers() error {
	runtime.LockOSThread() // each thread has its own
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0))
}

// Cure says how to allow namespaces on a host that forbids them, or is "" if that is not known.
func Cure() string {
	is := func(setting, value string) bool {
		text, _ := os.ReadFile("/proc/sys/" + setting) // most hosts lack some
		return string(text) == value+"\n"
	}
	_, noDocker := os.Stat("/.dockerenv")
	_, noPodman := os.Stat("/run/.containerenv")
	const options = "--security-opt seccomp=unconfined --security-opt apparmor=unconfined"
	switch root, contained := os.Geteuid() == 0, noDocker == nil || noPodman == nil; {
	case root && contained:
		return "start the container with --cap-add SYS_ADMIN " + options
	case is("kernel/apparmor_restrict_unprivileged_userns", "1") && contained:
		return "start the container with " + options + ", after sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 on its host"
	case contained:
		return "start the container with " + options
	case is("kernel/apparmor_restrict_unprivileged_userns", "1"):
		return "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
	case is("kernel/unprivileged_userns_clone", "0"):
		return "sudo sysctl kernel.unprivileged_userns_clone=1"
	case is("user/max_user_namespaces", "0"):
		return "sudo sysctl user.max_user_namespaces=15000"
	}
	return ""
}
