//go:build (linux || windows) && !purego

package avx2

const canLoad = true

// enter runs machine code until it exits. The runtime cannot interrupt it, so it
// must come back whenever the fuel runs out. It stores no pointers.
//
//go:noescape
func enter(address uintptr, grid *Row, constants *vector, fuel *int64) (exit int32)
