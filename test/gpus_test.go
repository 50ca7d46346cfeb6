//go:build linux

package test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"sloop/runner/gpu"
	"sloop/test/harness"
)

// withTwoCards puts a stand-in for nvidia-smi on PATH, which counts its calls in a file.
func withTwoCards(box *harness.Box) *harness.Box {
	box.WriteFile("nvidia-smi", `#!/bin/sh
echo >>"$0.calls"
echo '0, GPU-aaaa, NVIDIA L4, 23034, [N/A]'
echo '1, GPU-bbbb, NVIDIA L4, 23034, [N/A]'
`)
	return box.With("PATH="+box.Work+":"+box.Run(`echo "$PATH"`), "SLOOP_CPUS=8")
}

const holdCards = ` --wrap 'echo "[$CUDA_VISIBLE_DEVICES]" >seen.$SLURM_JOB_ID; until [ -e go ]; do sleep 0.1; done'`

func TestGPUsAreBookedOnce(t *testing.T) {
	t.Parallel()
	box := withTwoCards(harness.New(t))
	box.Expect("sinfo -h -o %G | cut -d, -f1", "gpu:nvidia_l4:2")
	box.Run("for gres in gpu:1 gpu:l4:1 gpu:2 none; do sbatch --gres=$gres" + holdCards + "; done")
	box.Await("cat seen.*; squeue -h -t pd -o %i", "[0]\n[1]\n[]\n3")
	box.Run("touch go")
	box.Await("cat seen.3", "[0,1]")
	box.Expect(`srun -l -n2 --gpus-per-task=1 printenv CUDA_VISIBLE_DEVICES | sort`, "0: 0\n1: 1")
	box.Expect("sloop stop; sinfo >/dev/null; wc -l <nvidia-smi.calls", "1")
	box.Expect("sloop doctor | grep '^GPU 1' | xargs", "GPU 1 nvidia_l4, 23034 MiB, GPU-bbbb")
}

func TestGPUsAreSharedOnRequest(t *testing.T) {
	t.Parallel()
	box := withTwoCards(harness.New(t))
	box.Run("for gres in shard:4 shard:4 gpu:1 shard:1; do sbatch --gres=$gres" + holdCards + "; done")
	box.Await("cat seen.*; squeue -h -t pd -o %i", "[0]\n[0]\n[1]\n4")
	box.Run("touch go")
	box.Await("squeue -h", "")
}

// countCUDADevices asks the driver's own library, as a real program would.
const countCUDADevices = `python3 -c '
import ctypes
cuda, count = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count))
print(count.value)'`

func TestRealGPU(t *testing.T) {
	if _, err := exec.LookPath("nvidia-smi"); err != nil {
		t.Skip("no NVIDIA driver")
	}
	devices, err := gpu.Inspect("")
	if err != nil || len(devices) == 0 {
		t.Skip("no NVIDIA card: ", err)
	}
	box := harness.NewAs(t, harness.CurrentUser(t))
	box = box.With("PATH="+harness.Bin(t)+":"+os.Getenv("PATH"), "LD_LIBRARY_PATH="+os.Getenv("LD_LIBRARY_PATH"))
	t.Log("\n" + box.Run("nvidia-smi -L; sloop doctor; sinfo -o %G"))
	for _, device := range devices {
		if !strings.Contains(box.Run("nvidia-smi -L"), device.UUID) {
			t.Errorf("nvidia-smi does not list %+v", device)
		}
		for _, file := range device.Files {
			if _, err := os.Stat(file); err != nil {
				t.Error(err)
			}
		}
	}
	box.Expect("srun --gres=gpu:1 "+countCUDADevices, "1")
	box.Expect("srun --gres=shard:1 "+countCUDADevices, "1")
	box.Expect("srun "+countCUDADevices, "0")
	box.Run("for i in 1 2; do sbatch --gres=gpu:99" + holdCards + "; done")
	box.Await("squeue -h -o %t | sort", "PD\nR")
	box.Run("touch go")
	box.Await("squeue -h", "")
}
