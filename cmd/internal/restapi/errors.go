package restapi

import (
	"net/http"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/compat/job"
)

// The errors that are raised here.
const (
	errConnection      job.Code = "Communication connection failure"
	errAuthentication  job.Code = "Protocol authentication error"
	errNodeName        job.Code = "Invalid node name specified"
	errReservation     job.Code = "Requested reservation is invalid"
	errWorkDir         job.Code = "Job cannot be submitted without the current working directory specified."
	errNotRunning      job.Code = "Job is not running"
	errEnvironment     job.Code = "Environment is missing in job"
	errNoFilter        job.Code = "Invalid signal jobs request, at least one job id or filter is required."
	errDatabase        job.Code = "Unable to connect to database"
	errJobsActive      job.Code = "Job(s) active, cancel job(s) before remove"
	errQuery           job.Code = "Query empty or not RFC7320 compliant"
	errConversion      job.Code = "Unable to convert Data type"
	errFlag            job.Code = "Data parser unable to parse invalid flag"
	errSeveralToChange job.Code = "Request matched more than one object to modify. Modifications must only apply to a single object. Try adding more properties to make update match a unique object."
	errSeveralToShow   job.Code = "Request matched more than one object to query. Request is limited to query of a single matching object."
)

// numbered has Slurm's number for each error that sloop gives, as `scontrol errnumstr` tells it.
var numbered = []struct {
	number int
	code   job.Code
}{
	{1001, errConnection},
	{1007, errAuthentication},
	{2000, "Invalid partition name specified"},
	{2001, "No partition specified or system default partition"},
	{2002, "Access/permission denied"},
	{2003, "User's group not permitted to use this partition"},
	{2004, "Requested nodes not in this partition"},
	{2005, "More processors requested than permitted"},
	{2006, "Node count specification invalid"},
	{2009, "Job script not specified"},
	{2010, "Invalid user id"},
	{2012, "Pathname of a file, directory or other parameter too long"},
	{2013, "Immediate execution impossible, insufficient priority"},
	{2014, "Requested node configuration is not available"},
	{2015, "Requested partition configuration not available now"},
	{2016, "Requested nodes are busy"},
	{2017, "Invalid job id specified"},
	{2018, errNodeName},
	{2019, "I/O error writing script/environment to file"},
	{2020, "Job can not be altered now, try again later"},
	{2021, "Job/step already completing or completed"},
	{2024, "Job is pending execution"},
	{2025, "Task count specification invalid"},
	{2029, "Invalid feature specification"},
	{2031, "Active features not subset of available features"},
	{2036, "Requested operation not supported on this system"},
	{2037, "Requested operation is presently disabled"},
	{2038, "Job dependency problem"},
	{2039, "Only batch jobs are accepted or processed"},
	{2040, "Licenses currently unavailable"},
	{2042, "Job is in held state, pending scheduler release"},
	{2044, "Memory required by task is not available"},
	{2045, "Invalid account or account/partition combination specified"},
	{2048, "Invalid license specification"},
	{2050, "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"},
	{2051, "Requested time limit is invalid (missing or exceeds some limit)"},
	{2052, "Access denied to requested reservation"},
	{2053, errReservation},
	{2054, "Invalid time specified"},
	{2055, "Requested reservation is in use"},
	{2056, "Requested reservation not usable now"},
	{2057, "Invalid wckey specification"},
	{2058, "Requested reservation overlaps with another reservation"},
	{2063, errWorkDir},
	{2066, "Invalid qos specification"},
	{2067, "QOS Preemption loop detected"},
	{2068, "Required node not available (down, drained or reserved)"},
	{2069, "CPU count specification invalid"},
	{2070, "Required partition not available (inactive or drain)"},
	{2071, "Circular job dependency"},
	{2072, "Invalid generic resource (gres) specification"},
	{2073, "Job is no longer pending execution"},
	{2075, "Partition is in use"},
	{2076, "Step limit reached for this job"},
	{2080, "Reservation request lacks users, groups or accounts"},
	{2081, "Invalid job array specification"},
	{2082, "Duplicate reservation name"},
	{2084, "Job has already finished"},
	{2085, errNotRunning},
	{2087, "Job is not suspended"},
	{2095, "Changes to job priority are not persistent, change nice instead"},
	{2101, "Partition in DOWN state"},
	{2104, "Reservation already started"},
	{2106, "Job not heterogeneous job"},
	{2107, "Job not heterogeneous job leader"},
	{2108, "Operation not permitted on individual component of heterogeneous job"},
	{2109, "Core-based reservation can not be updated"},
	{2113, "Invalid group id"},
	{2114, "Job --batch option is invalid or not a subset of --constraint"},
	{2115, "Invalid Trackable RESource (TRES) specification"},
	{2119, "Invalid GRES specification (with and without type identification)"},
	{2122, "Requested GRES option unsupported by configured SelectType plugin"},
	{2123, "Invalid --nice value"},
	{2124, "Invalid time-min specification (exceeds job's time or other limits)"},
	{2127, errEnvironment},
	{2128, "Reservation given is not skipable, try deleting instead"},
	{2129, "Reservations can't have users and groups specified, only one or the other"},
	{2130, "Multiple partition job request not supported when a partition is set in the association"},
	{2132, "Cannot request more threads per core than the job allocation"},
	{2133, "Invalid preferred feature specification"},
	{2134, "Insufficient GRES available in allocation"},
	{2173, errNoFilter},
	{2179, "Preemption is required but is disabled on this system"},
	{2180, "Invalid node state transition"},
	{2181, "Invalid job state"},
	{7000, errDatabase},
	{7001, errJobsActive},
	{7009, "You can not remove the default account of a user"},
	{9000, errQuery},
	{9202, errConversion},
	{9207, errFlag},
	{9210, errSeveralToChange},
	{9211, errSeveralToShow},
}

// unspecified is the number of every other error.
const unspecified = -1

func numberOf(code job.Code) int {
	for _, known := range numbered {
		if known.code == code {
			return known.number
		}
	}
	return unspecified
}

// codeIn finds the error that a command's messages end with.
func codeIn(messages string) job.Code {
	found, end := job.ErrUnspecified, 0
	for _, known := range numbered {
		if at := strings.LastIndex(messages, string(known.code)); at >= 0 && at+len(known.code) > end {
			found, end = known.code, at+len(known.code)
		}
	}
	return found
}

func problemOf(code job.Code, description string) dump.Problem {
	return dump.Problem{Description: description, Number: numberOf(code), Code: code, Source: "sloop"}
}

func statusOf(code job.Code) int {
	switch code {
	case job.ErrInvalidJobID:
		return http.StatusNotFound
	case errConnection:
		return http.StatusBadGateway
	case errConversion, errFlag, errSeveralToChange, errSeveralToShow:
		return http.StatusInternalServerError
	}
	return http.StatusUnprocessableEntity
}
