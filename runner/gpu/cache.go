package gpu

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"sloop/runner/host"
)

type cache struct {
	Key     string
	Devices []Device
	Problem string `json:",omitempty"`
}

func cachedNVIDIA(root fs.FS, file string) ([]Device, error) {
	program := lookPath("nvidia-smi", "/usr/lib/wsl/lib/nvidia-smi")
	if program == "" {
		return nil, nil
	}
	var saved cache
	key := host.BootID() + " " + program + " " + driverState(root)
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &saved) != nil || saved.Key != key {
		saved = cache{Key: key}
		saved.Devices, err = findNVIDIA(root, program)
		if err != nil {
			saved.Problem = err.Error()
		}
		// An empty answer lasts only where there is no driver, as WSL's has no files in /proc.
		// A file that is torn or missing costs one more query.
		_, notWSL := fs.Stat(root, "dev/dxg")
		if file != "" && (err == nil || saved.Devices != nil || driverState(root) == "" && notWSL != nil && !strings.Contains(program, "/wsl/")) {
			data, _ := json.Marshal(saved)
			_ = os.WriteFile(file, data, 0o644)
		}
	}
	if saved.Problem != "" {
		return saved.Devices, fmt.Errorf("%s: %s", program, saved.Problem)
	}
	return saved.Devices, nil
}

// lookPath returns the first of the programs that exists, or "".
func lookPath(programs ...string) string {
	for _, program := range programs {
		// A queue that is started inside a job must not take that job's stand-in for a driver.
		if path, err := exec.LookPath(program); err == nil && !strings.Contains(path, "/stand-ins-") {
			return path
		}
	}
	return ""
}
