package wire

// Self is a path that starts this very binary, even once its file is replaced.
func Self() string { return "/proc/self/exe" }
