//go:build !amd64 || !(linux || windows) || purego

package avx2

import "errors"

// There is machine code only for the systems on which it is tested.
const canLoad = false

func load([]byte) (start uintptr, release func(), err error) { return 0, nil, errors.ErrUnsupported }

// enter is never reached, as there is no Program to run.
func enter(uintptr, *Row, *vector, *int64) (exit int32) { return 0 }
