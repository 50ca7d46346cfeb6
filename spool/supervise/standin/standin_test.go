package standin

import (
	"testing"

	"sloop/compat/jobenv"
)

func TestOnlyShellsThatNeedItReadTheStandInsFirst(t *testing.T) {
	for script, wanted := range map[string]bool{
		"#!/bin/sh\nmodule load a":          true,
		"#! /usr/bin/env zsh\ntrue; ml a":   true,
		"#!/bin/sh -l\ntrue":                true,
		"#!/bin/sh\ncat a.xml":              false,
		"#!/bin/sh -\nmodule load a":        false,
		"#!/bin/bash\nmodule load a":        false,
		"#!/usr/bin/python3\nimport module": false,
		"#!":                                false,
	} {
		if argv := Launch([]byte(script), []string{"script"}, false); (len(argv) > 1) != wanted {
			t.Errorf("%q is run as %q", script, argv)
		}
	}
}

func TestANestedJobReplacesItsParentsStandIns(t *testing.T) {
	env := jobenv.NewEnv([]string{"PATH=/usr/bin", "BASH_ENV=/mine"})
	Dir("/outer/stand-ins-1").Offer(env, "/outer", Node{Pretend: true}, "")
	env.Set("PATH", "/venv:"+env.Get("PATH"))
	Dir("/in$ner/stand-ins-1").Offer(env, "/in$ner", Node{}, "")
	for name, want := range map[string]string{
		"PATH":          "/venv:/in$ner/stand-ins-1/bin:/in$ner/bin:/usr/bin",
		"BASH_ENV":      `/in\$ner/stand-ins-1/init.sh`,
		bashEnvVariable: "/mine",
	} {
		if got := env.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
