//go:build linux

package test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"sloop/runner/gpu"
	"sloop/runner/host"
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

func TestGPUsThatAreNotOursAreLeftAlone(t *testing.T) {
	t.Parallel()
	box := withTwoCards(harness.New(t))
	const show = ` srun -Q --gres=gpu:2 sh -c 'echo "[$CUDA_VISIBLE_DEVICES] $SLURM_GPUS_ON_NODE"' 2>/dev/null`
	box.Expect("CUDA_VISIBLE_DEVICES=1 sloop run -q --"+show, "[1] 1")
	box.Expect("CUDA_VISIBLE_DEVICES= sloop run -q --"+show, "[] 2")
	// While there are jobs, only a submission brings more.
	box.Run("for i in 1 2; do CUDA_VISIBLE_DEVICES=GPU-bbbb sbatch --gres=gpu:1" + holdCards + "; done")
	box.Await("cat seen.*; squeue -h -t pd -o %i; sloop doctor | grep -c 'no job gets it'", "[1]\n2\n1")
	box.Run("CUDA_VISIBLE_DEVICES=0 sbatch --gres=gpu:1" + holdCards)
	box.Await("cat seen.*; squeue -h -t pd -o %i", "[1]\n[0]\n3")
	box.Run("touch go")
	box.Await("squeue -h", "")
	box.WriteFile(box.Conf, "[host]\nexclude_gpus = [\"0\"]\n")
	box.Expect(show+"; sinfo -h -o %G | cut -d, -f1", "[1] 1\ngpu:nvidia_l4:1")
}

func TestASitesNamePicksTheCard(t *testing.T) {
	t.Parallel()
	box := withTwoCards(harness.New(t))
	box.Run("sed -i '/GPU-aaaa/s/L4/GeForce RTX 4090/; /GPU-bbbb/s/L4/A100-SXM4-80GB/' nvidia-smi")
	box.Expect("for type in a100 A100_80G a10 rtx4090; do srun -Q --gres=gpu:$type:1 printenv CUDA_VISIBLE_DEVICES; done | xargs", "1 1 0 0")
}

func TestJobsKeepToTheirSubmittersCPUs(t *testing.T) {
	t.Parallel()
	cpus := host.Affinity()
	if len(cpus) < 2 {
		t.Skip("there is only one CPU")
	}
	last := strconv.Itoa(cpus[len(cpus)-1])
	box := harness.New(t)
	const show = " sh -c 'sinfo -h -o %c; grep Cpus_allowed_list /proc/self/status | cut -f2'"
	box.Expect("taskset -c "+last+" sloop run -q -- srun"+show, "1\n"+last)
	box.Expect("sinfo >/dev/null; taskset -c "+last+" srun"+show, "1\n"+last)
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
