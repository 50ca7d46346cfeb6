package dump

import (
	"cmp"
	_ "embed"
	"strings"

	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/compat/unit"
)

// configShape has a line for each key of the document, in Slurm's order: the key,
// its kind, and perhaps the setting that it shows under another name, or "=VALUE".
//
//go:embed config.txt
var configShape string

// Config describes the settings that scontrol show config lists, given as it
// prints them, of a dispatcher that started at some moment.
func (d *Document) Config(settings map[string]string, started job.Time) {
	text := func(name string) string { return strings.TrimPrefix(settings[name], report.Null) }
	d.Object("slurm_conf", func() {
		for line := range strings.Lines(configShape) {
			key, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			kind, source, _ := strings.Cut(rest, " ")
			value, fixed := strings.CutPrefix(source, "=")
			if !fixed {
				value = text(cmp.Or(source, key))
			}
			if key == "PreemptMode" {
				value = preemptMode(value)
			}
			d.setting(key, kind, value)
		}
	})
	d.Object("slurm_conf_meta", func() {
		d.Int("LastUpdate", d.now.Unix())
		d.Int("BOOT_TIME", started.Unix())
		d.given("ClusterId", 0)
		d.zero("HashValue")
		d.setting("NEXT_JOB_ID", "number", text("NEXT_JOB_ID"))
		d.Text("SLURM_CONF", text("SLURM_CONF"))
		d.Text("SLURM_VERSION", text("SLURM_VERSION"))
	})
}

func (d *Document) setting(key, kind, value string) {
	number, _, _ := unit.LeadingInt(value)
	user, uid, _ := strings.Cut(value, "(")
	switch kind {
	case "list":
		d.Words(key, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
	case "int":
		d.Int(key, number)
	case "number":
		d.given(key, number)
	case "missing":
		d.missing(key)
	case "unlimited":
		d.bound(key, 0)
	case "bool":
		d.Bool(key, number != 0 || strings.EqualFold(value, "yes"))
	case "user":
		d.Text(key, user)
	case "uid":
		d.setting(key, "int", uid)
	case "range":
		d.zero(key+".minimum", key+".maximum")
		d.Bool(key+".set", false)
	case "hosts":
		d.List(key, func() { d.Object("", func() { d.Text("address", value); d.Text("machine", value) }) })
	default:
		d.Text(key, value)
	}
}
