package gpu

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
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
		reason := "no answer"
		for line := range strings.Lines(string(out)) {
			if strings.TrimSpace(line) != "" && parseCards(line) == nil {
				reason = strings.TrimSpace(line)
				break
			}
		}
		err = fmt.Errorf("%s (%w)", reason, err)
	}
	return string(out), err
}

// findNVIDIA returns the healthy cards even where another makes nvidia-smi fail.
func findNVIDIA(root fs.FS, program string) (devices []Device, problem error) {
	table, problem := query(program, "--query-gpu=index,uuid,name,memory.total,mig.mode.current", "--format=csv,noheader,nounits")
	for _, card := range parseCards(table) {
		minor, bus := locate(root, card)
		card.Files = append([]string{"/dev/nvidia" + minor}, drmFiles(root, "sys/bus/pci/devices/"+bus)...)
		if !card.Slice {
			devices = append(devices, card)
			continue
		}
		parts, err := findSlices(root, program, card, minor)
		devices, problem = append(devices, parts...), cmp.Or(problem, err)
	}
	return devices, problem
}

// parseCards sets Slice on a card that is in MIG mode.
func parseCards(table string) (cards []Device) {
	for line := range strings.Lines(table) {
		fields := strings.Split(strings.TrimSpace(line), ", ")
		index, err := strconv.Atoi(fields[0])
		if err != nil || len(fields) < 5 || !strings.HasPrefix(fields[1], "GPU-") && strings.HasPrefix(fields[2], "[") { // a warning, or a card that is lost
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

// locate returns the number in the name of a card's device file, which need not be its index, and its PCI address.
func locate(root fs.FS, card Device) (minor, bus string) {
	files, _ := fs.Glob(root, "proc/driver/nvidia/gpus/*/information")
	for _, file := range files {
		if text := readText(root, file); valueOf(text, "GPU UUID:") == card.UUID {
			return valueOf(text, "Device Minor:"), path.Base(path.Dir(file))
		}
	}
	return strconv.Itoa(card.Index), "unknown"
}

// findSlices joins the list, which has the slices' profiles and UUIDs, with the
// report, which has their memory and the instance ids that lead to their files.
func findSlices(root fs.FS, program string, card Device, minor string) ([]Device, error) {
	list, listErr := query(program, "-L")
	report, reportErr := query(program, "-q", "-x", "-i", card.UUID)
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
	return parts, cmp.Or(listErr, reportErr)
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

// Cure is the command or the step that mends a problem that Inspect has told.
func Cure(problem error) string {
	for _, known := range [][2]string{
		{"version mismatch", "restart the machine, as the driver was upgraded while it ran"},
		{"Insufficient Permissions", `sudo usermod -aG video "$USER", and log in again`},
		{"blocked by the operating system", "update the NVIDIA driver of Windows, and run wsl --shutdown there"},
		{"couldn't communicate", "sudo modprobe nvidia"},
		{"Driver Not Loaded", "sudo modprobe nvidia"},
		{"device handle", "restart the machine, as a card has stopped answering"},
		{"signal: killed", "sudo nvidia-smi -pm 1, which keeps the cards awake"},
	} {
		if strings.Contains(problem.Error(), known[0]) {
			return known[1]
		}
	}
	return "run nvidia-smi, and mend what it says"
}

// LoadDrivers is for root, ahead of a fence, which can allow only the devices of
// drivers that are loaded. CUDA would load this one at its first use.
func LoadDrivers(all []Device) {
	if !slices.ContainsFunc(all, func(d Device) bool { return d.Vendor == NVIDIA }) || strings.Contains(readText(os.DirFS("/"), "proc/devices"), " nvidia-uvm\n") {
		return
	}
	if _, err := query("nvidia-modprobe", "-u", "-c", "0"); err != nil {
		_, _ = query("modprobe", "nvidia-uvm") // with neither, CUDA says what it lacks
	}
}
