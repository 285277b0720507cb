package batch

import (
	"math"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// A test is a comparison, as the stretch in which a difference must lie. Stretches wrap round, so one loop serves all six.
type test struct {
	low  int32
	size uint32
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
func passes(difference, low int32, size uint32) uint64 {
	return (uint64(uint32(difference-low)) - uint64(size)) >> 63
}

// splitByRow adds the lanes that pass to a group, closes up the others, and returns how many have left.
// Each lane is written to both lists, and only one of them then grows.
//
//go:noinline
func splitByRow[T word](t test, a *[maxLanes]T, active []lane, to *group) int {
	stay, leave, stayed, gone := (*[maxLanes]lane)(active[:maxLanes]), &to.lanes, uint64(0), uint64(to.count)
	low, size, _, _ := t.low, t.size, a[0], stay[0]
	for _, l := range active {
		leaves := passes(int32(a[l]), low, size)
		leave[lane(gone)], stay[lane(stayed)] = l, l
		gone, stayed = gone+leaves, stayed+1-leaves
	}
	return len(active) - int(stayed)
}

//go:noinline
func splitByRows[T word](t test, a, b *[maxLanes]T, active []lane, to *group) int {
	stay, leave, stayed, gone := (*[maxLanes]lane)(active[:maxLanes]), &to.lanes, uint64(0), uint64(to.count)
	low, size, _, _, _ := t.low, t.size, a[0], b[0], stay[0]
	for _, l := range active {
		leaves := passes(int32(a[l])-int32(b[l]), low, size)
		leave[lane(gone)], stay[lane(stayed)] = l, l
		gone, stayed = gone+leaves, stayed+1-leaves
	}
	return len(active) - int(stayed)
}

//go:noinline
func compare[T word](t test, d, a, b *[maxLanes]T, active []lane) {
	low, size, _, _, _ := t.low, t.size, d[0], a[0], b[0]
	for _, l := range active {
		d[l] = T(passes(int32(a[l])-int32(b[l]), low, size))
	}
}

//go:noinline
func anyPasses[T word](t test, a, b *[maxLanes]T, active []lane) bool {
	low, size, _, _ := t.low, t.size, a[0], b[0]
	var found uint64
	for _, l := range active {
		found |= passes(int32(a[l])-int32(b[l]), low, size)
	}
	return found != 0
}

func flag[T word | int](holds bool) T {
	if holds {
		return 1
	}
	return 0
}
