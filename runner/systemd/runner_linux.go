package systemd

import (
	"context"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	systemd "github.com/coreos/go-systemd/v22/dbus"

	"sloop/runner"
	"sloop/runner/cgroup"
	"sloop/runner/process"
)

const (
	rootSlice = "sloop.slice"
	homeScope = "sloop-dispatcher"
)

// Prepare says why the runner cannot work. Otherwise this process moves to a
// scope of its own, which proves that it can, and parts it from the terminal or
// the job's scope that it was started in. A service stays in its unit.
func Prepare() error {
	own, err := cgroup.Own()
	if err != nil {
		return err
	}
	if own.InsideJob() {
		return fmt.Errorf("a scope would escape from the job that we are in (%s)", own)
	}
	return converse(func(ctx context.Context, manager *systemd.Conn) error {
		if strings.HasPrefix(own.Name(), homeScope) || own.Name() == "sloop.service" || os.Getenv("SYSTEMD_EXEC_PID") == strconv.Itoa(os.Getpid()) {
			return nil
		}
		dropAnchor(own)
		// Another runner's jobs may come to share the scope, so it caps nothing, and outlives an OOM kill.
		_, err := enterScope(ctx, manager, homeScope, systemd.PropDescription("sloop's queue"),
			systemd.PropSlice(rootSlice), property("Delegate", true), property[uint64]("TasksMax", math.MaxUint64))
		return err
	})
}

// Enclosure is the systemd runner's process.Enclosure.
type Enclosure struct{ runner.Options }

// Enclose moves this process to the job's scope. A scope needs a process to
// exist, and takes its counters with it when the last one ends.
func (e Enclosure) Enclose(spec runner.Spec) (process.Cell, error) {
	holdAnchor()
	var scope cgroup.Dir
	err := converse(func(ctx context.Context, manager *systemd.Conn) (err error) {
		scope, err = enterScope(ctx, manager, fmt.Sprint("sloop-job-", spec.ID), scopeProperties(spec)...)
		if err != nil {
			return err
		}
		if spec.PoolMemory == 0 || scope.Parent().CapsMemory(spec.PoolMemory) {
			return nil
		}
		return manager.SetUnitPropertiesContext(ctx, slice(spec), true,
			property("MemoryMax", uint64(spec.PoolMemory)), property[uint64]("MemorySwapMax", 0))
	})
	if err != nil {
		return nil, err
	}
	cell, err := scope.Inhabit(e.Options, spec.Limits)
	if err != nil {
		return nil, err
	}
	if scope.Parent().CapsMemory(spec.PoolMemory) {
		cell.Held.PoolMemory = runner.ByKernel
	}
	if spec.Fence && isFenced(scope) {
		cell.Held.Devices = runner.ByKernel
	}
	return cell, nil
}

// Reusable implements process.Enclosure: this process now lives in the job's scope.
func (Enclosure) Reusable() bool { return false }

// slice is named after its cap, and not after the pool. Then a user's spools
// together cannot exhaust the host either, and passing ones leave no slices behind.
func slice(spec runner.Spec) string {
	if spec.PoolMemory == 0 {
		return rootSlice
	}
	return fmt.Sprintf("sloop-%dM.slice", spec.PoolMemory>>20)
}

func scopeProperties(spec runner.Spec) []systemd.Property {
	properties := []systemd.Property{
		systemd.PropDescription(fmt.Sprint("sloop job ", spec.ID)),
		systemd.PropSlice(slice(spec)),
		property("Delegate", true), // with it, an OOM kill does not end the scope
	}
	if spec.Processes > 0 { // the job's own cap must strike first, and leave us our threads
		properties = append(properties, property[uint64]("TasksMax", math.MaxUint64))
	}
	if spec.Fence && os.Geteuid() == 0 { // a user's manager would accept it and do nothing
		properties = append(properties, fence(spec.Devices)...)
	}
	return properties
}
