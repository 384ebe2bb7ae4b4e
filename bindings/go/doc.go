// Package rozen makes a Go program a ROS 2 node, with no ROS install. It covers librozen, which it
// finds through pkg-config. The standard types are under rozen/msgs.
//
// Everything may be used from several goroutines. A handle lives until it, or what it was made
// from, is closed. A nil pointer to options means the defaults.
package rozen
