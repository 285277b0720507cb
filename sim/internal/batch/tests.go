package batch

import (
	"math"
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// A test is a comparison, as the stretch in which a difference must lie. Stretches wrap round, so one loop serves all six.
type test struct {
	low  int32
	size uint64
	code.Cond
}

func testOf(cond code.Cond) test {
	const half = 1 << 31
	switch cond {
	case code.Lt:
		return test{math.MinInt32, half, cond}
	case code.Le:
		return test{math.MinInt32, half + 1, cond}
	case code.Eq:
		return test{0, 1, cond}
	case code.Ne:
		return test{1, math.MaxUint32, cond}
	case code.Ge:
		return test{0, half, cond}
	}
	return test{1, half - 1, cond}
}

// against returns the test of a number against a constant.
func (t test) against(constant int32) test {
	t.low += constant
	return t
}

// passes returns 1 or 0.
func passes(difference, low int32, size uint64) uint64 {
	return (uint64(uint32(difference-low)) - size) >> 63
}

// put writes a lane so far on in a list, without the bounds check that would be a quarter of a split's work.
func put(list *lane, at int, l lane) { *(*lane)(unsafe.Add(unsafe.Pointer(list), 2*at)) = l }

// splitByRow adds the lanes that compare so with a constant to a list, closes up the others, and returns how many have left.
func splitByRow[T word](cond code.Cond, a *row[T], constant int, active []lane, leave *lane) int {
	if cond == code.Le || cond == code.Gt {
		constant++
	}
	switch stay := &active[0]; cond {
	case code.Eq:
		return splitEqual(a, constant, active, leave, stay)
	case code.Ne:
		return len(active) - splitEqual(a, constant, active, stay, leave)
	case code.Lt, code.Le:
		return splitLess(a, constant, active, leave, stay)
	default:
		return len(active) - splitLess(a, constant, active, stay, leave)
	}
}

// splitLess returns how many lanes it has put in yes. Each is written to both lists, and only one of them then grows.
//
//go:noinline
func splitLess[T word](a *row[T], constant int, active []lane, yes, no *lane) int {
	yeses, noes, _, _, _ := 0, 0, a[0], *yes, *no
	for _, l := range active {
		sign := (int(a[l]) - constant) >> 63
		put(yes, yeses, l)
		put(no, noes, l)
		yeses, noes = yeses-sign, noes+sign+1
	}
	return yeses
}

//go:noinline
func splitEqual[T word](a *row[T], constant int, active []lane, yes, no *lane) int {
	yeses, noes, _, _, _ := 0, 0, a[0], *yes, *no
	for _, l := range active {
		sign := (int(uint32(a[l])^uint32(constant)) - 1) >> 63
		put(yes, yeses, l)
		put(no, noes, l)
		yeses, noes = yeses-sign, noes+sign+1
	}
	return yeses
}

//go:noinline
func splitByRows[T word](t test, a, b *row[T], active []lane, leave *lane) int {
	stay, gone, low, size, _, _, _ := &active[0], 0, t.low, t.size, a[0], b[0], *leave
	for i, l := range active {
		leaves := passes(int32(a[l]-b[l]), low, size)
		put(leave, gone, l)
		put(stay, i-gone, l)
		gone += int(leaves)
	}
	return gone
}

//go:noinline
func compare[T word](t test, d, a, b *row[T], active []lane) {
	low, size, _, _, _ := t.low, t.size, d[0], a[0], b[0]
	for _, l := range active {
		d[l] = T(passes(int32(a[l]-b[l]), low, size))
	}
}

//go:noinline
func compareTo[T word](t test, d, a *row[T], active []lane) {
	low, size, _, _ := t.low, t.size, d[0], a[0]
	for _, l := range active {
		d[l] = T(passes(int32(a[l]), low, size))
	}
}

//go:noinline
func anyPasses[T word](t test, a, b *row[T], active []lane) bool {
	low, size, _, _ := t.low, t.size, a[0], b[0]
	var found uint64
	for _, l := range active {
		found |= passes(int32(a[l]-b[l]), low, size)
	}
	return found != 0
}

func flag[T word | int](holds bool) T {
	if holds {
		return 1
	}
	return 0
}
