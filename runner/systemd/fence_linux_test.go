package systemd

import (
	"strings"
	"testing"
)

func TestFenceAllowsAllButGPUs(t *testing.T) {
	got := strings.Join(otherDevices("Character devices:\n  1 mem\n195 nvidia\n195 nvidiactl\n226 drm\n"+
		"231 infiniband_verbs\n508 nvidia-uvm\n511 nvidia-caps\n\nBlock devices:\n  8 sd\n"), " ")
	if want := "block-* /dev/nvidiactl /dev/nvidia-modeset char-mem char-infiniband_verbs char-nvidia-uvm"; got != want {
		t.Errorf("got %s", got)
	}
}
