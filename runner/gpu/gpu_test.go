package gpu

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func tree(files map[string]string) fstest.MapFS {
	root := fstest.MapFS{}
	for name, text := range files {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return root
}

// standIn puts a script on PATH as nvidia-smi.
func standIn(t *testing.T, script string) string {
	program := filepath.Join(t.TempDir(), "nvidia-smi")
	if err := os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(program)+":"+os.Getenv("PATH"))
	return program
}

const slicedAndWhole = `case $1 in
--query-gpu=*) cat <<END ;;
0, GPU-aa, NVIDIA A100-SXM4-40GB, 40960, Enabled
WARNING: infoROM is corrupted at gpu 0000:00:04.0
1, GPU-bb, NVIDIA GB10, [N/A], [N/A]
END
-L) cat <<END ;;
GPU 0: NVIDIA A100-SXM4-40GB (UUID: GPU-aa)
  MIG 3g.20gb     Device  0: (UUID: MIG-11)
  MIG 1g.5gb      Device  1: (UUID: MIG-22)
GPU 1: NVIDIA GB10 (UUID: GPU-bb)
END
-q) for slice in 2:19968 9:4864; do
	echo "<mig_device><gpu_instance_id>${slice%:*}</gpu_instance_id><compute_instance_id>0</compute_instance_id>"
	echo "<fb_memory_usage><total>${slice#*:} MiB</total></fb_memory_usage></mig_device>"
done ;;
esac`

func TestNVIDIA(t *testing.T) {
	root := tree(map[string]string{
		"proc/driver/nvidia/gpus/0000:00:04.0/information":    "GPU UUID: \t GPU-aa\nDevice Minor: \t 3\n",
		"sys/bus/pci/devices/0000:00:04.0/drm/renderD128/dev": "",
		capabilities + "/gpu3/mig/gi2/access":                 "DeviceFileMinor: 21\n",
		capabilities + "/gpu3/mig/gi2/ci0/access":             "DeviceFileMinor: 22\n",
	})
	got, err := findNVIDIA(root, standIn(t, slicedAndWhole))
	want := []Device{
		{NVIDIA, 0, "MIG-11", "nvidia_a100-sxm4-40gb_3g.20gb", 19968 << 20, true, []string{"/dev/nvidia3", "/dev/dri/renderD128", "/dev/nvidia-caps/nvidia-cap21", "/dev/nvidia-caps/nvidia-cap22"}, false},
		{NVIDIA, 0, "MIG-22", "nvidia_a100-sxm4-40gb_1g.5gb", 4864 << 20, true, []string{"/dev/nvidia3", "/dev/dri/renderD128"}, false},
		{NVIDIA, 1, "GPU-bb", "nvidia_gb10", 0, false, []string{"/dev/nvidia1"}, false},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestCacheLastsUntilTheDriverChanges(t *testing.T) {
	program := standIn(t, `echo >>"$0.calls"; echo '0, GPU-aa, Tesla T4, 15360, [N/A]'`)
	for _, version := range []string{"550", "550", "570", "570"} {
		devices, err := cachedNVIDIA(tree(map[string]string{"proc/driver/nvidia/version": version}), program+".cache")
		if err != nil || len(devices) != 1 {
			t.Fatal(devices, err)
		}
	}
	if calls, _ := os.ReadFile(program + ".calls"); len(calls) != 2 {
		t.Errorf("nvidia-smi ran %d times, want 2", len(calls))
	}
}

func TestBrokenDriverIsExplained(t *testing.T) {
	standIn(t, `echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18`)
	if devices, err := cachedNVIDIA(tree(nil), ""); len(devices) > 0 || err == nil || !strings.Contains(err.Error(), "version mismatch") {
		t.Error(devices, err)
	}
}

func TestAMD(t *testing.T) {
	got := findAMD(tree(map[string]string{
		topology + "0/properties":                            "cpu_cores_count 16\nsimd_count 0\ndrm_render_minor 0\n",
		topology + "1/properties":                            "simd_count 416\ndrm_render_minor 128\n", // not given to this container
		topology + "2/properties":                            "simd_count 416\ndrm_render_minor 129\nunique_id 255\n",
		topology + "2/mem_banks/0/properties":                "heap_type 1\nsize_in_bytes 68702699520\n",
		topology + "3/properties":                            "simd_count 416\ndrm_render_minor 130\ngfx_target_version 90010\n",
		topology + "4/properties":                            "simd_count 4\ndrm_render_minor 131\ngfx_target_version 100306\n",
		"sys/class/drm/renderD131/device/drm/card1/dev":      "",
		"sys/class/drm/renderD131/device/drm/renderD131/dev": "",
		"dev/dri/renderD131":                                 "",
		"sys/class/drm/renderD129/device/product_name":       "AMD Instinct MI210\n",
		"dev/dri/renderD129":                                 "",
		"dev/dri/renderD130":                                 "",
	}))
	want := []Device{
		{AMD, 0, "GPU-00000000000000ff", "amd_instinct_mi210", 68702699520, false, []string{"/dev/dri/renderD129"}, false},
		{AMD, 1, "", "gfx90a", 0, false, []string{"/dev/dri/renderD130"}, false},
		{AMD, 2, "", "gfx1036", 0, false, []string{"/dev/dri/card1", "/dev/dri/renderD131"}, true},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestVariables(t *testing.T) {
	const order = " CUDA_DEVICE_ORDER=PCI_BUS_ID"
	nvidia := []Device{{Vendor: NVIDIA}, {Vendor: NVIDIA, Index: 1}, {Vendor: NVIDIA, Index: 2}}
	amd := []Device{{Vendor: AMD}, {Vendor: AMD, Index: 1}}
	for _, c := range []struct {
		all             []Device
		chosen, visible []int
		want            string
	}{
		{nil, nil, nil, ""},
		{nvidia, nil, nil, "CUDA_VISIBLE_DEVICES=" + order},
		{nvidia, []int{2, 1, 2}, nil, "CUDA_VISIBLE_DEVICES=2,1" + order},
		{nvidia, []int{2}, []int{1, 2}, "CUDA_VISIBLE_DEVICES=1" + order},
		{[]Device{{Vendor: NVIDIA, Slice: true, UUID: "MIG-11"}}, []int{0}, []int{0}, "CUDA_VISIBLE_DEVICES=MIG-11" + order},
		{[]Device{{Vendor: NVIDIA, Index: 1, UUID: "GPU-bb"}}, []int{0}, nil, "CUDA_VISIBLE_DEVICES=GPU-bb" + order},
		{amd, []int{1}, nil, "ROCR_VISIBLE_DEVICES=1"},
		{append(nvidia[:1:1], amd...), []int{2}, nil, "CUDA_VISIBLE_DEVICES=" + order + " ROCR_VISIBLE_DEVICES=1 HIP_VISIBLE_DEVICES=0"},
	} {
		if got := strings.Join(Variables(c.all, c.chosen, c.visible), " "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestALostCardLeavesTheOthers(t *testing.T) {
	standIn(t, `echo '0, GPU-aa, Orin (nvgpu), [N/A], [N/A]'; echo 'Unable to determine the device handle for GPU1: Unknown Error'
		echo '2, [Unknown Error], [Unknown Error], [Unknown Error], [N/A]'; exit 15`)
	devices, err := cachedNVIDIA(tree(nil), "")
	if len(devices) != 1 || devices[0].Type != "orin_nvgpu" || err == nil || !strings.Contains(Cure(err), "a card has stopped answering") {
		t.Error(devices, err)
	}
}

func TestAFailureUnderWSLIsNotKept(t *testing.T) {
	program := standIn(t, `[ -e "$0.ran" ] || { echo >"$0.ran"; exit 9; }; echo '0, GPU-aa, Tesla T4, 15360, [N/A]'`)
	for want := range 2 {
		if devices, _ := cachedNVIDIA(tree(map[string]string{"dev/dxg": ""}), program+".cache"); len(devices) != want {
			t.Errorf("got %v, want %d", devices, want)
		}
	}
}

func TestAFenceLeavesGraphicsThatNoOneBooks(t *testing.T) {
	root := tree(map[string]string{"dev/dri/renderD128": "", "dev/dri/renderD129": "", "dev/dri/renderD130": "", "dev/dri/by-path/x": ""})
	all := []Device{{Files: []string{"/dev/nvidia0", "/dev/dri/renderD129"}}, {Files: []string{"/dev/nvidia1", "/dev/dri/renderD130"}}}
	if got := strings.Join(filesOf(root, all, []int{1}), " "); got != "/dev/dri/renderD128 /dev/dri/renderD130 /dev/nvidia1" {
		t.Error(got)
	}
}

func TestVisible(t *testing.T) {
	nvidia := []Device{{Vendor: NVIDIA, UUID: "GPU-aa11"}, {Vendor: NVIDIA, Index: 1, UUID: "GPU-bb22"}, {Vendor: NVIDIA, Index: 2, UUID: "GPU-cc33"}}
	amd := []Device{{Vendor: AMD}, {Vendor: AMD, Index: 1}, {Vendor: AMD, Index: 2}}
	for _, c := range []struct {
		all       []Device
		variables map[string]string
		want      []int
	}{
		{nvidia, nil, []int{0, 1, 2}},
		{nvidia, map[string]string{cudaVariable: ""}, nil},
		{nvidia, map[string]string{cudaVariable: "2, GPU-aa"}, []int{2, 0}},
		{nvidia, map[string]string{cudaVariable: "1,-1,2"}, []int{1}},
		{nvidia, map[string]string{rocrVariable: ""}, []int{0, 1, 2}},
		{amd, map[string]string{rocrVariable: "1,2", hipVariable: "1", cudaVariable: "0"}, []int{2}},
		{amd, map[string]string{cudaVariable: "0"}, []int{0}},
		{append(nvidia[:1:1], amd...), map[string]string{cudaVariable: "", rocrVariable: "2"}, []int{3}},
	} {
		if diff := cmp.Diff(c.want, Visible(c.all, c.variables)); diff != "" {
			t.Errorf("%v: %s", c.variables, diff)
		}
	}
}

func FuzzNVIDIAOutput(f *testing.F) {
	f.Add(slicedAndWhole)
	f.Fuzz(func(t *testing.T, text string) {
		for _, card := range parseCards(text) {
			if strings.ContainsAny(card.Type, " \n") {
				t.Errorf("the type %q is no word", card.Type)
			}
			parseSlices(text, card)
		}
	})
}
