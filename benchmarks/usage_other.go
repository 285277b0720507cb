//go:build !unix

package main

import "os"

// peakMemory is 0, as this system does not say.
func peakMemory(*os.ProcessState) float64 { return 0 }

// processorSeconds is 0, for the same reason.
func processorSeconds() float64 { return 0 }
