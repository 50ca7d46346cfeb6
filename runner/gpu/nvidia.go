package gpu

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	queryTimeout = 20 * time.Second
	capabilities = "proc/driver/nvidia/capabilities"
)

// driverState changes when the driver, its cards or their slices do.
func driverState(root fs.FS) string {
	cards, _ := fs.Glob(root, "proc/driver/nvidia/gpus/*")
	parts, _ := fs.Glob(root, capabilities+"/gpu*/mig/gi*/ci*")
	return readText(root, "proc/driver/nvidia/version") + strings.Join(append(cards, parts...), " ")
}

func query(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = time.Second
	out, err := command.Output()
	if err != nil {
		reason, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
		return "", fmt.Errorf("%s (%w)", cmp.Or(reason, "no answer"), err)
	}
	return string(out), nil
}

func findNVIDIA(root fs.FS, program string) ([]Device, error) {
	table, err := query(program, "--query-gpu=index,uuid,name,memory.total,mig.mode.current", "--format=csv,noheader,nounits")
	if err != nil {
		return nil, err
	}
	var devices []Device
	for _, card := range parseCards(table) {
		minor := minorOf(root, card)
		card.Files = []string{"/dev/nvidia" + minor}
		if !card.Slice {
			devices = append(devices, card)
			continue
		}
		parts, err := findSlices(root, program, card, minor)
		if err != nil {
			return nil, err
		}
		devices = append(devices, parts...)
	}
	return devices, nil
}

// parseCards sets Slice on a card that is in MIG mode.
func parseCards(table string) (cards []Device) {
	for line := range strings.Lines(table) {
		fields := strings.Split(strings.TrimSpace(line), ", ")
		index, err := strconv.Atoi(fields[0])
		if err != nil || len(fields) < 5 { // a warning
			continue
		}
		last := len(fields) - 1
		megabytes, _ := strconv.ParseInt(fields[last-1], 10, 32) // or "[N/A]"
		cards = append(cards, Device{
			Vendor: NVIDIA, Index: index, UUID: fields[1], Type: typeName(strings.Join(fields[2:last-1], " ")),
			MemoryBytes: megabytes << 20, Slice: fields[last] == "Enabled",
		})
	}
	return cards
}

// minorOf returns the number in the name of a card's device file, which need not be its index.
func minorOf(root fs.FS, card Device) string {
	files, _ := fs.Glob(root, "proc/driver/nvidia/gpus/*/information")
	for _, file := range files {
		if text := readText(root, file); valueOf(text, "GPU UUID:") == card.UUID {
			return valueOf(text, "Device Minor:")
		}
	}
	return strconv.Itoa(card.Index)
}

// findSlices joins the list, which has the slices' profiles and UUIDs, with the
// report, which has their memory and the instance ids that lead to their files.
func findSlices(root fs.FS, program string, card Device, minor string) ([]Device, error) {
	list, err := query(program, "-L")
	if err != nil {
		return nil, err
	}
	report, err := query(program, "-q", "-x", "-i", card.UUID)
	if err != nil {
		return nil, err
	}
	parts, details := parseSlices(list, card), strings.Split(report, "<mig_device>")[1:]
	for i, detail := range details[:min(len(details), len(parts))] {
		megabytes, _ := strconv.ParseInt(strings.TrimSuffix(element(detail, "total"), " MiB"), 10, 32)
		parts[i].MemoryBytes = megabytes << 20
		instance := capabilities + "/gpu" + minor + "/mig/gi" + element(detail, "gpu_instance_id")
		for _, dir := range []string{instance, instance + "/ci" + element(detail, "compute_instance_id")} {
			if number := valueOf(readText(root, dir+"/access"), "DeviceFileMinor:"); number != "" {
				parts[i].Files = append(parts[i].Files, "/dev/nvidia-caps/nvidia-cap"+number)
			}
		}
	}
	return parts, nil
}

// element returns the text of the first such element. Package encoding/xml would
// add to the start of every command.
func element(xml, name string) string {
	_, rest, _ := strings.Cut(xml, "<"+name+">")
	text, _, _ := strings.Cut(rest, "<")
	return text
}

// parseSlices reads the lines below a card's, such as
//
//	MIG 1g.5gb      Device  0: (UUID: MIG-c6d4f1ef-...)
func parseSlices(list string, card Device) (parts []Device) {
	_, below, _ := strings.Cut(list, card.UUID+")\n")
	for line := range strings.Lines(below) {
		fields := strings.Fields(line)
		if len(fields) < 3 || fields[0] != "MIG" {
			break
		}
		parts = append(parts, Device{
			Vendor: NVIDIA, Index: card.Index, UUID: strings.TrimSuffix(fields[len(fields)-1], ")"),
			Type: card.Type + "_" + fields[1], Slice: true, Files: slices.Clone(card.Files),
		})
	}
	return parts
}
